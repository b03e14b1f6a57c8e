import type { Report, SourceReport } from '../../contract/report.js';
import { sourceKey } from '../../contract/url.js';
import { webUrl } from '../links.js';
import { html, type Markup } from '../markup.js';
import { sourceTitle } from './evidence.js';
import { capitalised, claimLinks, counted, formatDate, type ReportView } from './view.js';

/** Past this many, a list starts folded. */
const OPEN_UP_TO = 100;

/** Each source once, with the claims that rest on it. */
export function sourcesView({ report, showUrl = (url) => url }: ReportView): Markup | undefined {
  const sources = new Map<string, { source: SourceReport; claims: Set<number> }>();
  for (const [index, claim] of report.claims.entries()) {
    for (const source of claim.sources) {
      const key = sourceKey(source.url);
      const entry = sources.getOrInsertComputed(key, () => ({ source, claims: new Set() }));
      entry.claims.add(index);
    }
  }
  if (sources.size === 0) return undefined;
  const rows = Array.from(sources.values(), ({ source, claims }) => {
    const { publisher, publication_date, url } = source;
    const credit = [publisher !== 'unknown' && publisher, publication_date && formatDate(publication_date)];
    return html`
      <li>
        <div><b>${sourceTitle(source, webUrl(url), showUrl)}</b><p class="url">${showUrl(url)}</p></div>
        <p>${credit.filter(Boolean).join(' · ')}</p><p>${claimLinks(Array.from(claims))}</p>
      </li>`;
  });
  return html`
    <details class="sources"${sources.size <= OPEN_UP_TO && html` open`}>
      <summary><h2>${counted(sources.size, 'source')}</h2></summary><ul class="panel">${rows}</ul>
    </details>`;
}

/** What the input held besides claims, so that a reader can see that nothing was passed over wrongly. */
export function skippedView({ skipped = [] }: Report): Markup | undefined {
  if (skipped.length === 0) return undefined;
  const rows = skipped.map(
    ({ text, reason, line }) =>
      html`<li><p>${capitalised(reason)}${line && `, line ${line}`}</p><div dir="auto">${text}</div></li>`,
  );
  return html`
    <details class="skipped">
      <summary><h2>${counted(skipped.length, 'passage')} not treated as ${skipped.length === 1 ? 'a claim' : 'claims'}</h2></summary>
      <ul class="panel">${rows}</ul>
    </details>`;
}
