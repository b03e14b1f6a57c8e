import type { ClaimReport } from '../../src/contract/report.js';
import { EDIT_KINDS } from './edits.js';
import { isRefutedOrIrrelevant, type Row, SETS } from './rows.js';

export type Judged<Input = Row> = Input & { report: ClaimReport };

const scoreOf = ({ report }: Judged) => report.support?.score ?? 0;
const percent = <Item>(items: Item[], test: (item: Item) => boolean) =>
  (100 * items.filter(test).length) / items.length;
const is =
  (verdict: string) =>
  ({ report }: Judged) =>
    report.verdict === verdict;
const shown = (value: number) => Number(value.toFixed(1));

function balancedAccuracy(rows: Judged[]): number {
  const recall = (label: boolean) =>
    percent(
      rows.filter(({ supported }) => supported === label),
      (row) => scoreOf(row) >= 0.5 === label,
    );
  return (recall(true) + recall(false)) / 2;
}

/** The mean gap between score and truth, over ten bins of equal width. */
function calibrationError(rows: Judged[]): number {
  const gaps = new Array<number>(10).fill(0);
  for (const row of rows)
    (gaps[Math.min(9, Math.floor(scoreOf(row) * 10))] as number) += scoreOf(row) - Number(row.supported);
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / rows.length;
}

export function printAccuracy(rows: Judged[]): void {
  const accuracies = SETS.map((set) => balancedAccuracy(rows.filter((row) => row.set === set)));
  const mean = accuracies.reduce((a, b) => a + b) / SETS.length;
  console.log('Balanced accuracy at score 0.5');
  console.table([
    { ...Object.fromEntries(SETS.map((set, at) => [set, shown(accuracies[at] as number)])), mean: shown(mean) },
  ]);
  const groups = {
    supported: rows.filter(({ supported }) => supported),
    unsupported: rows.filter(({ supported }) => !supported),
    'refuted or irrelevant': rows.filter(isRefutedOrIrrelevant),
    'not enough information': rows.filter(({ originalLabel }) => originalLabel === 'NOT ENOUGH INFO'),
  };
  console.log('Verdicts under the default policy, in percent');
  const rates = (group: Judged[]) => ({
    rows: group.length,
    verified: shown(percent(group, is('verified'))),
    rejected: shown(percent(group, is('rejected'))),
  });
  console.table(Object.fromEntries(Object.entries(groups).map(([name, group]) => [name, rates(group)])));
  console.log(`Calibration error: ${calibrationError(rows).toFixed(3)}`);
}

export function printEdits(edits: Judged<Row & { kind: string }>[], listed: boolean): void {
  const line = (group: Judged[]) => ({
    edits: group.length,
    verified: group.filter(is('verified')).length,
    percent: shown(percent(group, is('verified'))),
  });
  console.log('False edits of verified claims that stay verified');
  console.table({
    ...Object.fromEntries(EDIT_KINDS.map((kind) => [kind, line(edits.filter((edit) => edit.kind === kind))])),
    all: line(edits),
  });
  if (listed) for (const { kind, id, claim } of edits.filter(is('verified'))) console.log(`${kind} ${id}: ${claim}`);
}
