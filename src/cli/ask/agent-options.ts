import { type Command, InvalidArgumentError, Option } from 'commander';
import { SOURCE_TYPES, type SourceType } from '../../contract/source-type.js';
import { repeatable } from '../io.js';
import { addJudgeOptions, type JudgeFlags } from '../verify-options.js';

/** The flags of `addAgentOptions`, as Commander parses them. Each has the name of its option in `builtInAgents`. */
export interface AgentFlags extends JudgeFlags {
  docs?: string[];
  mcp?: string[];
  model?: string;
  baseUrl?: string;
  sourceType?: SourceType;
  maxClaims?: number;
  writer?: string;
}

function count(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number from 1 up.');
}

/** Adds the flags that set up the built-in agents. */
export function addAgentOptions(command: Command): Command {
  command
    .option('--docs <folder>', 'a folder of documents, or one file, to search (repeatable)', repeatable)
    .option('--mcp <server>', 'an MCP server to search: its command line or its URL (repeatable)', repeatable)
    .option(
      '--model <model>',
      'an LLM to write the claims: ollama:NAME, openai:NAME, anthropic:NAME, google:NAME or URL#NAME',
    )
    .option('--base-url <url>', 'an OpenAI-compatible endpoint that serves --model')
    .addOption(
      new Option('--source-type <type>', 'what the documents in --docs are (default: secondary)').choices(SOURCE_TYPES),
    )
    .option('--max-claims <count>', 'the most claims in an extractive answer (default: 3)', count)
    .option(
      '--writer <url>',
      "another A2A agent to write the answer: its URL, its card's file or URL, or a registry query",
    );
  return addJudgeOptions(command);
}
