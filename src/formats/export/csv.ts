import type { Report } from '../../contract/report.js';
import { passageLink } from '../../report/links.js';
import { printable } from '../../report/printable.js';
import { excerptOf } from './compose.js';

const HEADER = [
  'number',
  'verdict',
  'flagged',
  'claim',
  'url',
  'quote',
  'match',
  'support',
  'findings',
  'passage_link',
  'file',
  'line',
];

/** A spreadsheet runs a cell that opens like a formula, unless an apostrophe comes first. */
function cell(value: string | number | boolean | undefined): string {
  const text = printable(`${value ?? ''}`).replace(/^(?=[\s']*[=+\-@＝＋－＠]|[\t\n])/, "'");
  return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A row for each source of each claim. It opens with a byte order mark, without which Excel misreads UTF-8. */
export function toCsv(report: Report): string {
  const rows = report.claims.flatMap(({ claim, verdict, flagged, support, sources, findings, location }, at) =>
    (sources.length > 0 ? sources : [undefined]).map((source, index) => [
      at + 1,
      verdict,
      flagged,
      claim,
      source?.url,
      source && excerptOf(source),
      source?.quote.match,
      support?.score.toFixed(2),
      findings
        .filter((finding) => (finding.source ?? index) === index)
        .map(({ code, message }) => `${code}: ${message}`)
        .join('\n'),
      source && passageLink(source),
      location?.file,
      location?.line,
    ]),
  );
  return `\uFEFF${[HEADER, ...rows].map((row) => `${row.map(cell).join(',')}\r\n`).join('')}`;
}
