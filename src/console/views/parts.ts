import { type Part, type Task, taskStateToJSON } from '@a2a-js/sdk';
import { envelopesOf, textOf } from '../../a2a/parts.js';
import { capitalised, counted, formatDate } from '../../report/html/view.js';
import { type Content, html, type Markup } from '../../report/markup.js';
import { shorten } from '../../report/terminal-text.js';

/** A link within the console. Views are named in the query, since the report uses the fragment for its claims. */
export const to = (view: string, params: Record<string, string> = {}): string =>
  `?${new URLSearchParams({ view, ...params })}`;

export const heading = (title: string, lead: Content): Markup =>
  html`<h1 tabindex="-1">${title}</h1><p class="lead">${lead}</p>`;

export const nothing = (text: Content): Markup => html`<p class="panel nothing">${text}</p>`;

export const stateOf = ({ status }: Task): string => taskStateToJSON(status?.state ?? 0).replace('TASK_STATE_', '');

export const stateInWords = (state: string): string => capitalised(state.toLowerCase().replace('_', ' '));

export const stateTag = (task: Task): Markup =>
  html`<span class="tag ${stateOf(task).toLowerCase()}">${stateInWords(stateOf(task))}</span>`;

export const timeOf = (iso = ''): Markup =>
  html`<time datetime="${iso}">${formatDate(iso)}, ${iso.slice(11, 16)} UTC</time>`;

/** What the caller asked, on one line. */
export function titleOf({ history: [first] }: Task): string {
  const text = textOf(first?.parts ?? [])
    .replace(/\s+/g, ' ')
    .trim();
  return (
    shorten(text, 140) ||
    (first && envelopesOf(first).length > 0 ? counted(envelopesOf(first).length, 'envelope') : 'Untitled task')
  );
}

/** Parts as plain content, for an answer that this host has not checked. */
export function partsView(parts: readonly Part[]): Markup {
  const others = parts.flatMap(({ content, filename }) => {
    if (content?.$case === 'data') return JSON.stringify(content.value, null, 2);
    return content?.$case === 'text'
      ? []
      : `File: ${filename || (content?.$case === 'url' ? content.value : 'unnamed')}`;
  });
  return html`${textOf(parts) && html`<p class="said" dir="auto">${textOf(parts)}</p>`}${others.map((text) => html`<pre>${shorten(text, 4000)}</pre>`)}`;
}
