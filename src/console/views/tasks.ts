import { parcelOf, textOf } from '../../a2a/parts.js';
import { formatCount } from '../../report/html/view.js';
import { html, type Markup } from '../../report/markup.js';
import type { AgentTask, Reader } from '../reader.js';
import { checkedIn, verdictsView } from './checked.js';
import { heading, nothing, stateInWords, stateTag, timeOf, titleOf, to } from './parts.js';

const PAGE = 25;
/** A search reads this many tasks, and then offers to go on, so that one request's work is bounded. */
const SEARCHED_AT_ONCE = 500;
const STATES = [
  'COMPLETED',
  'WORKING',
  'INPUT_REQUIRED',
  'AUTH_REQUIRED',
  'FAILED',
  'REJECTED',
  'CANCELED',
  'SUBMITTED',
];

function holds({ task }: AgentTask, terms: string[]): boolean {
  const text = [task.id, ...task.history.map(({ parts }) => textOf(parts)), parcelOf(task).text]
    .join(' ')
    .toLowerCase();
  return terms.every((term) => text.includes(term));
}

async function search(reader: Reader, agent: string, terms: string[], status: string | undefined) {
  const found: AgentTask[] = [];
  let next = reader.query.get('after') ?? '';
  let read = 0;
  do {
    const page = await reader.list(agent, {
      pageSize: terms.length > 0 ? 100 : PAGE,
      pageToken: next,
      status,
      includeArtifacts: true,
    });
    found.push(...page.tasks.filter((each) => holds(each, terms)));
    read += page.tasks.length;
    next = page.next;
  } while (next && terms.length > 0 && found.length < PAGE && read < SEARCHED_AT_ONCE);
  return { found, next, read };
}

async function rowOf(reader: Reader, found: AgentTask): Promise<Markup> {
  const { task } = found;
  const checked = await checkedIn(reader, found);
  return html`
    <li>
      <a class="main" dir="auto" href="${to('task', { id: task.id })}">${titleOf(task)}</a>
      <span>${checked && verdictsView(checked.report.summary)}</span>
      <span>${stateTag(task)}</span>
      ${timeOf(task.status?.timestamp)}
    </li>`;
}

const option = (value: string, label: string, chosen: string) =>
  html`<option value="${value}"${value === chosen && html` selected`}>${label}</option>`;

export async function tasksView(reader: Reader): Promise<Markup> {
  const agents = await reader.agents();
  const [q, state] = [reader.query.get('q') ?? '', STATES.find((each) => each === reader.query.get('state')) ?? ''];
  const agent = agents.find((name) => name === reader.query.get('agent')) ?? (agents[0] as string);
  const { found, next, read } = await search(
    reader,
    agent,
    q.toLowerCase().split(/\s+/).filter(Boolean),
    state ? `TASK_STATE_${state}` : undefined,
  );
  const none =
    q || state
      ? `No match among ${next ? 'these' : 'all'} ${formatCount(read)} tasks.`
      : html`No tasks yet. <a href="${to('ask')}">Ask a question</a>.`;
  return html`
    ${heading('Tasks', 'The latest first. Open one to see its evidence.')}
    <form class="search" role="search" data-view="tasks">
      <input name="q" type="search" value="${q}" aria-label="Words in the question or answer" placeholder="Search questions and answers">
      <select name="agent" aria-label="Agent">${agents.map((name) => option(name, name, agent))}</select>
      <select name="state" aria-label="State">${option('', 'Any state', state)}${STATES.map((each) => option(each, stateInWords(each), state))}</select>
      <button>Search</button>
    </form>
    ${found.length > 0 ? html`<ul class="panel rows tasks">${await Promise.all(found.map((each) => rowOf(reader, each)))}</ul>` : nothing(none)}
    ${next && html`<p class="more"><a href="${to('tasks', { q, agent, state, after: next })}">Older tasks</a></p>`}`;
}
