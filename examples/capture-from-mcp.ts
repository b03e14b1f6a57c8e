import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { generateText, Output, stepCountIs, tool } from 'ai';
import { verify } from 'citewire';
import { formatPassages, withCapture } from 'citewire/mcp';
import { z } from 'zod';

// The one line: from here on, all that the client retrieves is captured.
const client = withCapture(new Client({ name: 'example', version: '1' }));
await client.connect(new StdioClientTransport({ command: 'npx', args: ['mcp-server-filesystem', 'examples/docs'] }));
const { captures } = client;

const read = tool({
  description: 'Reads a file, as passages with ids.',
  inputSchema: z.object({ path: z.string() }),
  async execute(input) {
    const result = await client.callTool({ name: 'read_text_file', arguments: input });
    return formatPassages(captures.passages(captures.of(result)));
  },
});

const baseURL = process.env.MODEL_URL ?? 'http://127.0.0.1:11434/v1';
const { output } = await generateText({
  model: createOpenAICompatible({ name: 'local', baseURL, supportsStructuredOutputs: true })('llama3.2'),
  prompt: `How long does Kittiwake take to recharge? Read ${process.cwd()}/examples/docs/fleet.md, and cite passage ids.`,
  tools: { read },
  stopWhen: stepCountIs(4),
  output: Output.array({ element: z.object({ claim: z.string(), passages: z.array(z.string()) }) }),
});

// The model picked ids. The quotes and URLs come from the captures.
const claims = output.map(({ claim, passages }) => ({ claim, citations: passages.map((id) => captures.cite(id)) }));
const report = await verify(claims, { sources: captures, onlySources: true });
for (const { verdict, claim } of report.claims) console.log(verdict, claim);
await client.close();
