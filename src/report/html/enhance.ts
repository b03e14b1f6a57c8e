import type { PageElement, PageEvent, PageWindow } from './dom.js';

// This module runs in the browser. The report embeds its compiled text, so it may import types and nothing else.

declare const window: PageWindow;

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
  End: Infinity,
  Home: -Infinity,
};

/** On a narrow screen the graph opens at its faulty hop, with this many pixels of the way there in sight. */
const LEAD_IN = 40;

/** Adds choosing, filtering, searching and keys to the element that `reportView` made. */
export function enhance(root: PageElement): void {
  const one = (selector: string) => root.querySelector(selector) as PageElement;
  const all = (selector: string, within = root) => Array.from(within.querySelectorAll(selector));
  const cards = new Map(all('.card').map((card) => [`#${card.id}`, card]));
  const claims = all('.claim').map((link) => ({ link, card: cards.get(link.hash) as PageElement, words: '' }));
  type Claim = (typeof claims)[number];
  if (claims.length === 0) return;

  const byHash = new Map(claims.map((claim) => [claim.link.hash, claim]));
  const [evidence, search, filters] = [one('.evidence'), one('input'), all('[data-filter]')];
  let shown = claims;
  let status = '';
  let chosen = claims.find(({ card }) => card.classList.contains('chosen')) as Claim;

  // The claims are one tab stop, walked with the arrow keys, so that Tab reaches the evidence at once.
  const mark = ({ link, card }: Claim, isChosen: boolean) => {
    link.tabIndex = isChosen ? 0 : -1;
    link.setAttribute('aria-current', `${isChosen}`);
    card.classList.toggle('chosen', isChosen);
  };
  const choose = (claim: Claim) => {
    mark(chosen, false);
    mark(claim, true);
    chosen = claim;
    evidence.scrollTop = 0;
  };
  /** At phone width the evidence is a sheet over the answer. */
  const setOpen = (isOpen: boolean) => evidence.classList.toggle('open', isOpen);

  const refilter = () => {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    shown = claims.filter((claim) => {
      if (terms.length > 0)
        claim.words ||= all('h3, h4, .url, dd, blockquote, .findings', claim.card)
          .map((part) => part.textContent)
          .join(' ')
          .toLowerCase();
      const matches =
        (!status || claim.link.dataset.status?.split(' ').includes(status)) &&
        terms.every((term) => claim.words.includes(term));
      claim.link.classList.toggle('out', !matches);
      return matches;
    });
    const isFiltered = shown.length < claims.length;
    const kept = new Set(shown.flatMap(({ link }) => [link.closest('.block'), link.closest('.run')]));
    for (const block of all('.block, .run')) block.classList.toggle('out', isFiltered && !kept.has(block));
    for (const button of filters) button.setAttribute('aria-pressed', `${button.dataset.filter === status}`);
    root.classList.toggle('filtered', isFiltered);
    evidence.classList.toggle('out', shown.length === 0);
    one('.empty').hidden = shown.length > 0;
    one('.showing').textContent = isFiltered
      ? `Showing ${shown.length.toLocaleString('en-US')} of ${claims.length.toLocaleString('en-US')}`
      : '';
    if (shown[0] && !shown.includes(chosen)) choose(shown[0]);
  };

  const reveal = (claim: Claim | undefined, block: 'nearest' | 'center' = 'nearest') => {
    if (!claim) return;
    if (!shown.includes(claim)) {
      [status, search.value] = ['', ''];
      refilter();
    }
    choose(claim);
    claim.link.scrollIntoView({ block });
    if (block === 'center') evidence.scrollIntoView({ block: 'nearest' });
  };
  const open = (claim: Claim | undefined, from?: PageElement) => {
    if (!claim) return;
    setOpen(true);
    reveal(claim, from?.closest('.claim') ? 'nearest' : 'center');
    claim.link.focus({ preventScroll: true });
  };
  const step = (by: number) => reveal(shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(chosen) + by))]);
  const close = () => {
    setOpen(false);
    chosen.link.focus({ preventScroll: true });
  };

  const onClick = (event: PageEvent) => {
    const { dataset = {}, hash = '' } = event.target.closest('a[href^="#"], button') ?? {};
    if (dataset.step) step(Number(dataset.step));
    else if (dataset.close !== undefined) close();
    else if (dataset.filter !== undefined) {
      status = dataset.filter === status ? '' : dataset.filter;
      refilter();
    } else if (byHash.has(hash) && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      open(byHash.get(hash), event.target);
      window.history.replaceState(null, '', hash);
    }
  };
  const onKey = (event: PageEvent) => {
    const by = STEPS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Escape' && event.target !== search) close();
    if (!by || !event.target.closest('.claim')) return;
    event.preventDefault();
    step(by);
    chosen.link.focus({ preventScroll: true });
  };

  for (const claim of claims) claim.link.tabIndex = -1;
  choose(chosen);
  root.classList.add('enhanced');
  const faulty = root.querySelector('.hop.rejected');
  if (faulty) one('.graph').scrollLeft = Number(faulty.getAttribute('x')) - LEAD_IN;
  root.addEventListener('click', onClick);
  root.addEventListener('keydown', onKey);
  search.addEventListener('input', refilter);
  window.addEventListener('hashchange', () => open(byHash.get(window.location.hash)));
  open(byHash.get(window.location.hash));
}
