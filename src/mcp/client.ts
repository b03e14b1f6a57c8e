import { isRecord } from '../sources/reading.js';
import { CaptureLog, type RecordOptions } from './log.js';
import { callTraced } from './traced-call.js';

/** What is used of the official client, in both of its major versions. */
export interface McpClient {
  callTool(
    params: { name: string; arguments?: Record<string, unknown>; _meta?: object },
    ...rest: never[]
  ): Promise<object>;
  readResource(params: { uri: string }, ...rest: never[]): Promise<object>;
  getServerVersion(): { name: string } | undefined;
}

export interface CaptureOptions extends Omit<RecordOptions, 'readLink'> {
  /** A log to share with other clients. */
  log?: CaptureLog;
  /** How many of a result's resource links to read at once. Default 0: a link is read when it is cited. */
  readLinks?: number;
}

/**
 * Makes an MCP client record the sources in each result of `callTool` and `readResource`, in `client.captures`.
 * Results reach the caller unchanged.
 */
export function withCapture<Client extends McpClient>(
  client: Client,
  options: CaptureOptions = {},
): Client & { captures: CaptureLog } {
  const { log: captures = new CaptureLog(), readLinks = 0 } = options;
  const callTool = client.callTool.bind(client);
  const readResource = client.readResource.bind(client);
  const readLink = (uri: string) => client.readResource({ uri });
  const settings = () => ({ server: client.getServerVersion()?.name, ...options, readLink });

  const recording: Omit<McpClient, 'getServerVersion'> = {
    async callTool(params, ...rest) {
      const call = { name: params.name, arguments: JSON.parse(JSON.stringify(params.arguments ?? {})) };
      const result = await callTraced(callTool, params, ...rest);
      const made = await captures.recordTool(call, result, settings());
      const blocks = 'content' in result && Array.isArray(result.content) ? result.content.filter(isRecord) : [];
      const links = blocks.filter((block) => block.type === 'resource_link').slice(0, readLinks);
      for (const lookup of await Promise.all(links.map((link) => captures.resolve({ url: String(link.uri) })))) {
        if (lookup.status === 'found') made.push(...lookup.captures.filter((capture) => !made.includes(capture)));
      }
      return result;
    },
    async readResource(params, ...rest) {
      const result = await readResource(params, ...rest);
      await captures.recordResource(params.uri, result, settings());
      return result;
    },
  };
  return Object.assign(client, recording, { captures });
}
