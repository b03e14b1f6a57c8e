import { isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { mediaTypeOfName } from '../../sources/formats.js';
import { isTool, type Recogniser, type Retrieved, type ToolCall, toolUrl } from '../retrieved.js';

const NOT_EVIDENCE =
  'list_directory list_directory_with_sizes directory_tree search_files get_file_info list_allowed_directories ' +
  'write_file edit_file move_file create_directory';

/** The server does not say which of its folders a relative path starts from. */
export const fileUrl = (call: ToolCall, path: string) =>
  isAbsolute(path) || call.root ? pathToFileURL(resolve(call.root ?? '', path)).href : toolUrl(call, path);

function file(call: ToolCall, path: string, text: string, complete: boolean): Retrieved {
  const url = fileUrl(call, path);
  if (/^(?:%PDF-|PK\p{Cc}{2})|\0/u.test(text)) {
    return { url, failure: 'The tool returned a binary file as text. Read it with read_media_file.' };
  }
  return { url, text, complete, aliases: [path], media_type: mediaTypeOfName(path) ?? 'text/plain' };
}

/** Entries come in the order asked. Their delimiters are not escaped, so each must stand exactly once. */
function severalFiles(call: ToolCall, paths: string[]): Retrieved[] {
  const result = `\n---\n${call.texts.join('')}`;
  const headers = paths.map((path) => `\n---\n${path}:`);
  const starts = headers.map((header) => result.indexOf(header));
  const clear = starts.every((at, i) => at > (starts[i - 1] ?? -1) && at === result.lastIndexOf(headers[i] as string));
  return paths.map((path, i) => {
    const url = fileUrl(call, path);
    if (!clear) return { url, failure: 'The files in this result cannot be told apart. Read them one at a time.' };
    const entry = result.slice((starts[i] as number) + (headers[i] as string).length, starts[i + 1]);
    return entry.startsWith('\n') ? file(call, path, entry.slice(1, -1), true) : { url, failure: entry.trim() };
  });
}

/** @modelcontextprotocol/server-filesystem. Its results name no path and mark no cut, so the arguments tell both. */
export const filesystem: Recogniser = (call) => {
  const { path, paths, head, tail } = call.args;
  if (isTool(call, 'read_text_file', 'read_file') && typeof path === 'string' && call.texts.length > 0) {
    const whole = !head && !tail && Object.keys(call.args).every((name) => /^(?:path|head|tail)$/.test(name));
    return [file(call, path, call.texts.join('\n'), whole)];
  }
  if (isTool(call, 'read_multiple_files') && Array.isArray(paths)) return severalFiles(call, paths.map(String));
  return isTool(call, ...NOT_EVIDENCE.split(' ')) ? [] : undefined;
};
