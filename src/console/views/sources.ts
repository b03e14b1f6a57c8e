import { withoutUndelivered } from '../../api/records/delivery.js';
import type { Recheck, SourceRecheck } from '../../api/records/recheck.js';
import { bodyOf } from '../../api/records/stored.js';
import { sourceKey } from '../../contract/url.js';
import { badge, counted } from '../../report/html/view.js';
import { html, type Markup } from '../../report/markup.js';
import { latestReceipts, latestRechecks } from '../../store/records/latest.js';
import { recordsByReceipt } from '../../store/records/reads.js';
import type { Reader } from '../reader.js';
import { heading, nothing, timeOf, to } from './parts.js';

/** The list of sources is drawn from this many of the latest answers. Any other is found by its URL. */
const LATEST_ANSWERS = 200;
const LATEST_RECHECKS = 5000;

/** The worst first. */
const CHANGES: Record<SourceRecheck['status'], { tone: string; words: string }> = {
  changed_quote_gone: { tone: 'failed', words: 'Changed: a quote is gone' },
  unavailable: { tone: 'input_required', words: 'Unavailable' },
  changed_quote_intact: { tone: 'working', words: 'Changed: quotes intact' },
  unchanged: { tone: 'completed', words: 'Unchanged' },
};

const changeTag = (status: SourceRecheck['status'] | undefined) =>
  status
    ? html`<span class="tag ${CHANGES[status].tone}">${CHANGES[status].words}</span>`
    : html`<span class="tag">Not checked again</span>`;

/** A file is shown by the end of its path. */
export const showUrl = (url: string): string =>
  url.startsWith('file:') ? `…/${url.split('/').slice(-2).join('/')}` : url;

export function recheckView({ checked_at, sources }: Recheck): Markup {
  const rows = sources.map(({ url, status, reason, quotes }) => {
    const gone = quotes.filter(({ found }) => found === false);
    const notes = [
      reason,
      ...gone.map(({ quote, nearest }) => `Gone: “${quote}”${nearest ? ` It now says: “${nearest}”` : ''}`),
    ];
    return html`<li><div class="main"><a href="${to('sources', { url })}">${showUrl(url)}</a>${notes.map((note) => note && html`<p dir="auto">${note}</p>`)}</div>${changeTag(status)}</li>`;
  });
  return html`<section class="recheck" aria-label="The sources now"><h2>The sources on ${timeOf(checked_at)}</h2><ul class="panel rows">${rows}</ul></section>`;
}

async function answersView(reader: Reader, url: string): Promise<Markup> {
  const answers = await (await reader.openRecords()).answers(url, reader.owner);
  const rows = answers.map(
    ({ task_id, agent, signed_at, claims }) => html`
      <li>
        <div class="main">${claims.map(({ claim, verdict }) => html`<p class="cited-claim" dir="auto">${badge(verdict)} <a href="${to('task', { id: task_id })}">${claim || task_id}</a></p>`)}</div>
        <span>${agent}</span>${timeOf(signed_at)}
      </li>`,
  );
  return answers.length > 0
    ? html`<h2>${counted(answers.length, 'answer')} resting on it</h2><ul class="panel rows">${rows}</ul>`
    : nothing('No answer rests on this source.');
}

async function latestSourcesView(reader: Reader): Promise<Markup> {
  const { database, store } = await reader.openRecords();
  const sources = new Map<
    string,
    { url: string; title?: string; answers: number; status?: SourceRecheck['status']; at?: string }
  >();
  const latest = await recordsByReceipt(database, await latestReceipts(database, reader.owner, LATEST_ANSWERS));
  for (const row of await withoutUndelivered(store, latest)) {
    const cited = bodyOf(row).record.report.claims.flatMap((claim) => claim.sources);
    for (const [key, { url, title }] of new Map(cited.map((source) => [sourceKey(source.url), source]))) {
      sources.set(key, { url, title, answers: (sources.get(key)?.answers ?? 0) + 1 });
    }
  }
  for (const { body, checkedAt } of await latestRechecks(database, reader.owner, LATEST_RECHECKS)) {
    const { url, status }: SourceRecheck = JSON.parse(body);
    const source = sources.get(sourceKey(url));
    if (source && !source.status) Object.assign(source, { status, at: new Date(checkedAt).toISOString() });
  }
  const rank = (status = 'unchanged') => Object.keys(CHANGES).indexOf(status);
  const rows = [...sources.values()]
    .sort((a, b) => rank(a.status) - rank(b.status) || b.answers - a.answers)
    .map(
      ({ url, title, answers, status, at }) => html`
        <li>
          <div class="main"><a dir="auto" href="${to('sources', { url })}">${title || showUrl(url)}</a><p class="url">${showUrl(url)}</p></div>
          <span>${counted(answers, 'answer')}</span><span>${changeTag(status)}</span>${at ? timeOf(at) : html`<span></span>`}
        </li>`,
    );
  return rows.length > 0
    ? html`<h2>Cited in the latest answers</h2><ul class="panel rows tasks">${rows}</ul>`
    : nothing('No signed answer cites a source yet.');
}

export async function sourcesView(reader: Reader): Promise<Markup> {
  const url = reader.query.get('url')?.trim() ?? '';
  return html`
    ${heading('Sources', 'Which answers rest on a source, and which sources have changed since.')}
    <form class="search" role="search" data-view="sources">
      <input name="url" type="search" value="${url}" aria-label="A source's URL" placeholder="https://mill.example/q3">
      <button>Find answers</button>
    </form>
    ${await (url ? answersView(reader, url) : latestSourcesView(reader))}`;
}
