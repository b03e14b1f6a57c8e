import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { SendMessageRequest } from '@a2a-js/sdk';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { sendRequestFromWire } from '../../host/protocol/codec.js';

export interface MessageFlags {
  data?: string[];
  file?: string[];
  task?: string;
  context?: string;
  reference?: string[];
  messageId?: string;
  wait: boolean;
}

async function textOf(bytes: Uint8Array): Promise<string> {
  return (await import('../../sources/index.js')).decodeText(bytes);
}

async function partFrom(path: string, kind: 'data' | 'raw'): Promise<object> {
  try {
    const bytes = await readFile(path);
    if (kind === 'raw') return { raw: bytes.toString('base64'), filename: basename(path) };
    return { data: JSON.parse(await textOf(bytes)), mediaType: 'application/json' };
  } catch (cause) {
    throw new CitewireError('invalid_input', `Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}

export async function requestOf(words: readonly string[], flags: MessageFlags): Promise<SendMessageRequest> {
  const typed = words.join(' ');
  const text = typed === '-' ? await textOf(await buffer(process.stdin)) : typed;
  const parts = await Promise.all([
    ...(text ? [{ text }] : []),
    ...(flags.data ?? []).map((path) => partFrom(path, 'data')),
    ...(flags.file ?? []).map((path) => partFrom(path, 'raw')),
  ]);
  if (parts.length === 0) throw new CitewireError('invalid_input', 'Nothing to send: give text, --data or --file.');
  const { messageId = randomUUID(), task: taskId, context: contextId, reference: referenceTaskIds } = flags;
  return sendRequestFromWire({
    message: { messageId, taskId, contextId, referenceTaskIds, role: 'ROLE_USER', parts },
    configuration: { returnImmediately: !flags.wait },
  });
}
