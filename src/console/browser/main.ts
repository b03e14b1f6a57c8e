import type { PageElement } from '../../report/html/dom.js';
import { enhance } from '../../report/html/enhance.js';
import { call, keepKey, SignInNeeded } from './api.js';
import { send } from './send.js';

const REFRESH_MS = 1500;

const one = <T extends HTMLElement>(selector: string) => document.querySelector(selector) as T;
const [view, notice] = [one('#view'), one('.notice')];
/** The query of the view that is shown or on its way, and a count by which a late answer knows that it is stale. */
let [shown, visits] = ['', 0];

/** Runs what the user asked for, and shows whatever stopped it. */
async function attempt(work: () => Promise<unknown>, button?: HTMLButtonElement | null): Promise<void> {
  notice.textContent = '';
  if (button) button.disabled = true;
  try {
    await work();
  } catch (error) {
    notice.textContent = (error as Error).message;
    for (const progress of view.querySelectorAll<HTMLElement>('.progress')) progress.hidden = true;
    if (!(error instanceof SignInNeeded)) return;
    view.replaceChildren(one<HTMLTemplateElement>('#sign-in').content.cloneNode(true));
    one('input').focus();
  } finally {
    if (button) button.disabled = false;
  }
}

async function show(movesFocus = true): Promise<void> {
  const visit = ++visits;
  shown = location.search;
  const name = new URLSearchParams(shown).get('view') ?? 'ask';
  const markup = await (await call(`view/${encodeURIComponent(name)}${shown}`)).text();
  if (visit !== visits) return;
  // The host escapes all text in a view, and the page's policy would run no script of one anyway.
  view.innerHTML = markup;
  for (const link of document.querySelectorAll<HTMLElement>('nav a')) {
    link.ariaCurrent = link.dataset.view === (name === 'task' ? 'tasks' : name) ? 'page' : null;
  }
  const title = one('h1');
  title.tabIndex = -1;
  document.title = `${title.textContent} · citewire`;
  if (movesFocus) (document.getElementById('text') ?? title).focus({ preventScroll: true });
  const report = view.querySelector('.report');
  if (report) enhance(report as unknown as PageElement);
  if (view.querySelector('[data-refresh]'))
    setTimeout(() => visit === visits && attempt(() => show(false)), REFRESH_MS);
}

function go(query: string): Promise<void> {
  history.pushState(null, '', query);
  scrollTo(0, 0);
  return show();
}

async function download(path: string, name = ''): Promise<void> {
  const href = URL.createObjectURL(await (await call(path)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function submit(form: HTMLFormElement): Promise<void> {
  const fields = Object.fromEntries(new FormData(form)) as Record<string, string>;
  if (form.dataset.view) return go(`?${new URLSearchParams({ view: form.dataset.view, ...fields })}`);
  if (fields.key !== undefined) {
    keepKey(fields.key);
    return show();
  }
  const id = await send(form, one('.progress'));
  // Someone who has moved on meanwhile finds the answer among the tasks.
  if (id && form.isConnected) await go(`?${new URLSearchParams({ view: 'task', id })}`);
}

document.addEventListener('submit', (event) => {
  event.preventDefault();
  const form = event.target as HTMLFormElement;
  void attempt(() => submit(form), form.querySelector('button'));
});

document.addEventListener('click', (event) => {
  const target = event.target as HTMLElement;
  const query = target.closest('a[href^="?"]')?.getAttribute('href');
  const button = target.closest('button');
  const { post, download: file, name } = button?.dataset ?? {};
  if (query && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    void attempt(() => go(query));
  } else if (post) void attempt(() => call(post, {}).then(() => show()), button);
  else if (file) void attempt(() => download(file, name), button);
});

addEventListener('popstate', () => location.search !== shown && attempt(show));
void attempt(show);
