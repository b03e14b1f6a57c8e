import { isWebUrl } from '../../sources/reading.js';
import type { Recogniser } from '../retrieved.js';

const RAW = /^Content type ([^\n]*) cannot be simplified to markdown, but here is the raw content:\n/;
const TRUNCATED =
  /\n\n<error>Content truncated\. Call the fetch tool with a start_index of \d+ to get more content\.<\/error>$/;

/** The reference fetch server, which returns a page as Markdown, 5,000 characters at a time. */
export const referenceFetch: Recogniser = ({ args, texts: [result = ''] }) => {
  const raw = RAW.exec(result);
  const body = result.slice(raw?.[0].length);
  const header = /^Contents of \S+:\n/.exec(body);
  if (!header || !isWebUrl(args.url)) return undefined;
  const { url } = args;
  const content = body.slice(header[0].length);
  const failure = /^<error>([^<]*)<\/error>$/.exec(content)?.[1];
  if (failure) return [{ url, failure }];
  if (/pdf|officedocument|octet-stream|^image/.test(raw?.[1] ?? '')) {
    return [{ url, failure: 'The fetch tool returned a binary document as text.' }];
  }
  const text = content.replace(TRUNCATED, '');
  const page = { run: `${Boolean(raw)} ${url}`, start: Number(args.start_index ?? 0), last: text === content };
  return [{ url, text, page, media_type: raw?.[1]?.split(';')[0] ?? 'text/markdown' }];
};
