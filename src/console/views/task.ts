import { TaskState } from '@a2a-js/sdk';
import { textOf } from '../../a2a/parts.js';
import { reportView } from '../../report/html/report.js';
import { html, type Markup } from '../../report/markup.js';
import type { AgentTask, Reader } from '../reader.js';
import { checkedIn } from './checked.js';
import { isVerifier, progressView, sendsTo } from './forms.js';
import { partsView, stateTag, timeOf, titleOf, to } from './parts.js';
import { recheckView, showUrl } from './sources.js';

const IN_PROGRESS = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];

/** An answer that has no verdicts from this host, or a task that has no answer. */
function uncheckedView({ task }: AgentTask): Markup {
  const said = textOf(task.status?.message?.parts ?? []);
  return html`
    <h1 tabindex="-1" dir="auto">${titleOf(task)}</h1>
    ${said && html`<p class="panel said" dir="auto">${said}</p>`}
    ${task.artifacts.length > 0 && html`<p class="lead">This host has not checked the answer, so it has no verdicts.</p>`}
    ${task.artifacts.map(({ parts }) => html`<div class="panel artifact">${partsView(parts)}</div>`)}`;
}

/** A reply to a task that waits for one, or a question that follows on from one that is over. */
function nextTurnView(reader: Reader, { agent, task }: AgentTask): Markup {
  const waits = task.status?.state === TaskState.TASK_STATE_INPUT_REQUIRED;
  const link = waits ? html`data-task="${task.id}"` : html`data-follows="${task.id}"`;
  return html`
    <form class="ask next" ${sendsTo(reader, agent)} ${link} data-context="${task.contextId}">
      <input name="text" required autocomplete="off" dir="auto" aria-label="${waits ? 'Your reply' : 'Follow-up question'}" placeholder="${waits ? 'Your reply' : 'Ask a follow-up question'}">
      <button class="primary">${waits ? 'Reply' : 'Ask'}</button>
    </form>
    ${progressView}`;
}

export async function taskView(reader: Reader): Promise<Markup> {
  const found = await reader.task(reader.query.get('id') ?? '');
  const { agent, task } = found;
  const checked = await checkedIn(reader, found);
  const isRunning = IN_PROGRESS.includes(task.status?.state as TaskState);
  const recheck = checked?.captures && (await (await reader.openRecords()).rechecks(task.id, reader.owner)).at(-1);
  const title = isVerifier(reader, agent) ? 'A pasted answer' : titleOf(task);
  const id = encodeURIComponent(task.id);
  return html`
    <div class="about"${isRunning && html` data-refresh`}>
      <p><a href="${to('tasks', { agent })}">${agent}</a>${stateTag(task)}${timeOf(task.status?.timestamp)}<code>${task.id}</code></p>
      ${checked?.captures && html`<p><button data-post="recheck/${id}">Check the sources again</button><button data-download="bundle/${id}" data-name="${task.id}.json">Download the bundle</button></p>`}
    </div>
    ${recheck && recheckView(recheck)}
    ${checked ? reportView({ ...checked, captures: await checked.captures?.(), title, showUrl }) : uncheckedView(found)}
    ${!isRunning && !isVerifier(reader, agent) && nextTurnView(reader, found)}`;
}
