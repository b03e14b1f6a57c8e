import {
  type AgentCard,
  type Part,
  type StreamResponse,
  type Task,
  type TaskStatus,
  taskStateToJSON,
} from '@a2a-js/sdk';
import { isCitewireData, looksLikeEnvelope } from '../../contract/recognise.js';
import { printable } from '../../report/printable.js';

export function stateName(status: TaskStatus | undefined): string {
  return taskStateToJSON(status?.state ?? 0)
    .replace('TASK_STATE_', '')
    .replace('_', '-')
    .toLowerCase();
}

/** Envelopes and what citewire adds to them are long, and made for programs: `--json` has them whole. */
function citationNote(data: unknown): string | undefined {
  if (isCitewireData(data)) return `[${data.citewire}]`;
  return looksLikeEnvelope(data) && typeof data.claim === 'string' ? `[envelope: ${data.claim}]` : undefined;
}

function partText({ content, filename, mediaType }: Part): string {
  if (content?.$case === 'text' || content?.$case === 'url') return content.value;
  if (content?.$case !== 'raw') return citationNote(content?.value) ?? JSON.stringify(content?.value ?? null);
  return `[${[filename, mediaType, `${content.value.length} bytes`].filter(Boolean).join(', ')}]`;
}

/** Prints what an agent produced on standard output, as it arrives, and how its task stands on standard error. */
export class Printer {
  #lineIsOpen = false;

  task(task: Task): void {
    this.#note(`task ${task.id} (context ${task.contextId})`);
    for (const { parts } of task.artifacts) {
      this.#parts(parts);
      this.endLine();
    }
    this.#status(task.status);
  }

  response({ payload }: StreamResponse): void {
    if (payload?.$case === 'task') this.task(payload.value);
    if (payload?.$case === 'message') this.#parts(payload.value.parts);
    if (payload?.$case === 'statusUpdate') this.#status(payload.value.status);
    if (payload?.$case === 'artifactUpdate') {
      if (!payload.value.append) this.endLine();
      this.#parts(payload.value.artifact?.parts ?? []);
    }
  }

  endLine(): void {
    if (this.#lineIsOpen) this.#write('\n');
  }

  /** Text parts run on, since they are often the chunks of one text. Any other part has a line to itself. */
  #parts(parts: readonly Part[]): void {
    for (const part of parts) {
      const isText = part.content?.$case === 'text';
      if (!isText) this.endLine();
      this.#write(partText(part) + (isText ? '' : '\n'));
    }
  }

  #status(status: TaskStatus | undefined): void {
    const message = status?.message?.parts.map(partText).join('\n');
    this.#note(message ? `${stateName(status)}: ${message}` : stateName(status));
  }

  #note(line: string): void {
    this.endLine();
    process.stderr.write(`${printable(line)}\n`);
  }

  #write(text: string): void {
    if (text) this.#lineIsOpen = !text.endsWith('\n');
    process.stdout.write(printable(text));
  }
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(printable(lines.map((line) => `${line}\n`).join('')));
}

export function cardLines(card: AgentCard): string[] {
  const section = (title: string, items: string[]) =>
    items.length ? ['', title, ...items.map((each) => `  ${each}`)] : [];
  const interfaces = card.supportedInterfaces.map(
    ({ protocolBinding, protocolVersion, url, tenant }) =>
      `${protocolBinding.padEnd(9)} ${protocolVersion}  ${url}${tenant ? ` (tenant ${tenant})` : ''}`,
  );
  const extensions = card.capabilities?.extensions.map(({ uri, required }) => uri + (required ? ' (required)' : ''));
  return [
    `${card.name} ${card.version}`,
    card.description,
    ...section('Interfaces', interfaces),
    ...section(
      'Skills',
      card.skills.map(({ id, description }) => `${id}: ${description}`),
    ),
    ...section('Authentication, any of', Object.keys(card.securitySchemes ?? {})),
    ...section('Extensions', extensions ?? []),
  ];
}
