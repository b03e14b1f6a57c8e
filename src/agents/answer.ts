import { type Task, TaskState } from '@a2a-js/sdk';
import { dataOf, envelopesOf, reportOf, textOf } from '../a2a/parts.js';
import type { Capture } from '../contract/capture.js';
import type { Envelope } from '../contract/envelope.js';
import { CitewireError } from '../contract/errors.js';
import { isCitewireData } from '../contract/recognise.js';
import type { Report } from '../contract/report.js';
import { summarise } from '../contract/summary.js';
import type { Unreadable } from './docs/docs-index.js';

/** The research agent's account of a task, a data part of its last status message. It is stored, so it is versioned. */
export interface ResearchNote {
  citewire: 'research';
  version: 1;
  /** As searched for: in a follow-up, with its pronoun replaced. */
  question: string;
  unreadable: Unreadable[];
  writerTaskId?: string;
}

export interface Answer extends Omit<ResearchNote, 'citewire' | 'version'> {
  /** Markdown with `[n]` markers and a list of sources. If there are no claims, it says why. */
  answer: string;
  envelopes: Envelope[];
  report: Report;
  taskId: string;
  contextId: string;
  outcome: 'answered' | 'no_answer' | 'input_required';
  /** The captures that the report's offsets point into. */
  captures: Capture[];
}

export function noteOf({ status }: Task): ResearchNote | undefined {
  const ours = dataOf(status?.message?.parts ?? []).filter(isCitewireData);
  return ours.find(({ citewire }) => citewire === 'research') as ResearchNote | undefined;
}

/** Reads the research agent's task. Throws if it failed, or was refused before anything was checked. */
export function answerOf(task: Task, captures: Capture[] = []): Answer {
  const said = textOf(task.status?.message?.parts ?? []);
  const note = noteOf(task);
  if (!note) {
    const refused = task.status?.state === TaskState.TASK_STATE_REJECTED;
    throw new CitewireError(refused ? 'invalid_input' : 'agent_failed', said || 'The research agent gave no answer.');
  }
  const [artifact] = task.artifacts;
  const waits = task.status?.state === TaskState.TASK_STATE_INPUT_REQUIRED;
  return {
    answer: artifact ? textOf(artifact.parts) : said,
    envelopes: artifact ? envelopesOf(artifact) : [],
    report: (artifact && reportOf(artifact)) ?? { summary: summarise([]), claims: [] },
    taskId: task.id,
    contextId: task.contextId,
    outcome: artifact ? 'answered' : waits ? 'input_required' : 'no_answer',
    question: note.question,
    unreadable: note.unreadable,
    writerTaskId: note.writerTaskId,
    captures,
  };
}
