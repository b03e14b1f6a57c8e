import { sha256 } from '../custody/digest.js';
import { isRecord, isWebUrl } from '../sources/reading.js';
import { applyMapping, type ToolMapping } from './mapping.js';
import { askedFor, askedUrls, type Recogniser, type Retrieved, type ToolCall, toolUrl } from './retrieved.js';
import { referenceFetch } from './servers/fetch.js';
import { filesystem, fileUrl } from './servers/filesystem.js';
import { context7, exa, tavily } from './servers/listings.js';
import { anyHits, brave, fetchById, firecrawl } from './servers/records.js';

export { parseJsonBlocks } from './json-blocks.js';

/** A tool named so writes its answer, rather than retrieving it. */
const GENERATES =
  /summar|(?:^|[\W_])(?:ask|answer|research|reason|chat|generate|translate|think|sequentialthinking)(?:$|[\W_])/i;

/** Text from a tool that nothing else knows. It may have been cut, so it is never complete. */
const anyText: Recogniser = (call) => {
  const text = call.texts.join('\n\n') || (call.values.length > 0 ? JSON.stringify(call.values[0], null, 2) : '');
  const [url, ...others] = askedFor(call);
  const address = isWebUrl(url) && others.length === 0 ? url : toolUrl(call, sha256(text).slice(0, 12));
  return [{ url: address, text, complete: false }];
};

const KNOWN_SERVERS = [filesystem, referenceFetch, exa, tavily, context7, brave, firecrawl];

function fromUnknownTool(call: ToolCall): Retrieved[] {
  const found = fetchById(call) ?? anyHits(call) ?? anyText(call) ?? [];
  // Words that the caller sent and the tool gave back are the caller's own.
  const sent = Object.values(call.args).filter((value) => typeof value === 'string' && value.length >= 20);
  const isEcho = (text: string) =>
    sent.some((value) => text.length < String(value).length + 20 && text.includes(String(value)));
  return found.map((item) =>
    'text' in item && (GENERATES.test(call.tool) || (item.url.startsWith('mcp:') && isEcho(item.text)))
      ? { ...item, source_type: 'model-generated' }
      : item,
  );
}

/** The source in the contents of a resource, embedded in a result or read on its own. */
export function fromResource(resource: unknown): Retrieved[] {
  if (!isRecord(resource) || typeof resource.uri !== 'string') return [];
  const { uri: url, text, blob } = resource;
  const contentType = typeof resource.mimeType === 'string' ? resource.mimeType : undefined;
  if (typeof text === 'string') return [{ url, text, ...(contentType && { media_type: contentType.split(';')[0] }) }];
  return typeof blob === 'string' ? [{ url, bytes: Buffer.from(blob, 'base64'), contentType }] : [];
}

/** The sources in a tool's result. */
export function fromToolResult(call: ToolCall, blocks: Record<string, unknown>[], mapping?: ToolMapping): Retrieved[] {
  const attached = blocks.flatMap((block): Retrieved[] => {
    if (block.type === 'resource_link' && typeof block.uri === 'string') return [{ url: block.uri, link: true }];
    return block.type === 'resource' ? fromResource(block.resource) : [];
  });
  if (mapping) return [...applyMapping(mapping, call), ...attached];
  for (const recognise of KNOWN_SERVERS) {
    const found = recognise(call);
    if (found) return [...found, ...attached];
  }
  // Beside a resource or an image, a tool's own text only introduces it.
  return blocks.some((block) => block.type !== 'text')
    ? [...(anyHits(call) ?? []), ...attached]
    : fromUnknownTool(call);
}

/** The sources that a failed call asked for. */
export function fromToolError(call: ToolCall): Retrieved[] {
  const { path } = call.args;
  const urls = typeof path === 'string' ? [fileUrl(call, path)] : askedUrls(call);
  return urls.map((url) => ({ url, failure: `The tool failed: ${call.texts.join(' ').slice(0, 300)}` }));
}
