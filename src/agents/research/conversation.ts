import { Role, type Task, TaskState } from '@a2a-js/sdk';
import type { RequestContext } from '@a2a-js/sdk/server';
import { dataOf, envelopesOf, textOf } from '../../a2a/parts.js';
import { CitewireError } from '../../contract/errors.js';
import { isCitewireData } from '../../contract/recognise.js';
import { contextTasks } from '../../host/index.js';
import { noteOf, type ResearchNote } from '../answer.js';
import type { Outcome } from '../task-executor.js';
import { type Referent, settle, type Turn, understand } from './follow-up.js';

/** Characters. The reranker reads the question beside each passage, and takes 512 tokens for both. */
const LONGEST_QUESTION = 1000;

/** What a paused task needs in order to resume, kept in its own status message so that it outlives the process. */
interface Pause extends ResearchNote {
  referents: Referent[];
}

function turnOf(task: Task): Turn[] {
  if (task.status?.state !== TaskState.TASK_STATE_COMPLETED) return [];
  const question = noteOf(task)?.question ?? textOf(task.history[0]?.parts ?? []);
  return [{ question, claims: envelopesOf(task).flatMap(({ claim }) => (typeof claim === 'string' ? claim : [])) }];
}

function pauseOf(task: Task | undefined): Pause | undefined {
  const messages = [...(task?.history ?? []), task?.status?.message];
  const ours = messages.flatMap((message) => (message?.role === Role.ROLE_AGENT ? dataOf(message.parts) : []));
  return ours.filter(isCitewireData).findLast((data) => Array.isArray(data.referents)) as Pause | undefined;
}

/** The question that a request asks, or the outcome that asks its sender what was meant. */
export async function questionOf(request: RequestContext): Promise<Turn | Outcome> {
  const { userMessage, referenceTasks = [] } = request;
  const said = textOf(userMessage.parts).replace(/\s+/g, ' ').trim();
  if (said.length > LONGEST_QUESTION) {
    const message = `The question has ${said.length} characters. The limit is ${LONGEST_QUESTION}.`;
    throw new CitewireError('limit_exceeded', message);
  }
  const pause = pauseOf(request.task);
  if (pause) return settle(pause.question, pause.referents, said);

  const missing = userMessage.referenceTaskIds.find((id) => !referenceTasks.some((task) => task.id === id));
  if (missing !== undefined) throw new CitewireError('invalid_input', `There is no task ${missing} to follow on from.`);
  const earlier = referenceTasks.length > 0 ? referenceTasks : await contextTasks(request, 1);
  const understood = understand(said, earlier.flatMap(turnOf));
  if ('question' in understood) return understood;

  const { pronoun, referents } = understood;
  const list = referents.map(({ subject }, at) => `${at + 1}. ${subject}`).join('\n');
  const data: Pause = { citewire: 'research', version: 1, question: said, unreadable: [], referents };
  return { state: 'INPUT_REQUIRED', message: [{ text: `What does "${pronoun}" refer to?\n\n${list}` }, { data }] };
}
