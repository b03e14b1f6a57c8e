import { markdownRegions } from '../contract/markdown-regions.js';
import { metadataOf } from './fields.js';
import { oneLine, type Reading } from './reading.js';

const FRONT_MATTER =
  /^\s{0,9}(---|\+\+\+)[ \t]*[\r\n]+(?=[\w#"'][^\r\n]*[\r\n])([\s\S]{1,65536}?)[\r\n](?:\1|\.\.\.)[ \t]*(?:[\r\n]|$)/;

async function parseFrontMatter(fence: string, body: string): Promise<unknown> {
  const { parseDocument } = await import('yaml');
  // The top-level strings and dates of TOML read the same in YAML once `=` is `:`.
  const yaml = fence === '+++' ? (body.split(/^\[/m)[0] as string).replace(/^([\w-]+)[ \t]*=/gm, '$1: ') : body;
  // Every value stays a string, and a fault in one field does not lose the others.
  return parseDocument(yaml.replace(/\r\n?/g, '\n'), { schema: 'failsafe', uniqueKeys: false }).toJS();
}

/** Reads Markdown or plain text. The text stays the file's own, markup included. */
export async function readMarkdown(text: string): Promise<Reading> {
  const match = FRONT_MATTER.exec(text);
  const front = match && /^[\w-]+[ \t]*[:=]/m.test(match[2] as string) ? match : undefined;
  const fields = front && (await parseFrontMatter(front[1] as string, front[2] as string).catch(() => undefined));
  const metadata = metadataOf(fields);
  const regions = markdownRegions(text, front?.[0].length);
  const first = regions.find((region) => region.kind === 'heading');
  if (front) regions.unshift({ kind: 'outside_main', reason: 'hidden', start: 0, end: front[0].length });
  const heading = first && oneLine(text.slice(first.start, first.end))?.replace(/\[([^\]]*)\]\([^)]*\)|\*\*|`/g, '$1');
  return { ...metadata, text, regions, title: metadata.title ?? heading ?? null };
}
