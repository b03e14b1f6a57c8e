import { reportOf, textOf } from '../../a2a/parts.js';
import { recordsOf } from '../../api/records/hosting.js';
import { bodyOf, keptIn } from '../../api/records/stored.js';
import type { Summary } from '../../contract/report.js';
import { formatCount, type ReportView, STATUSES, sign } from '../../report/html/view.js';
import { html, type Markup } from '../../report/markup.js';
import { blobsOf } from '../../store/records/reads.js';
import type { AgentTask, Reader } from '../reader.js';
import { isVerifier } from './forms.js';

export interface CheckedAnswer extends Pick<ReportView, 'report' | 'answer'> {
  /** Present for a signed answer, which has a record. */
  captures?(): Promise<ReportView['captures']>;
}

/**
 * The verdicts that this host gave a task: from its record, or from the built-in verifier. A report in any other
 * artifact could be one that a caller sent and the agent echoed, and is never shown as a verdict.
 */
export async function checkedIn(reader: Reader, { agent, task }: AgentTask): Promise<CheckedAnswer | undefined> {
  if (isVerifier(reader, agent)) {
    const report = task.artifacts.length > 0 ? reportOf(task) : undefined;
    return report && { report, answer: textOf(task.history[0]?.parts ?? []) };
  }
  const { database } = reader.host.store;
  const [row] = (await recordsOf(reader.host)?.named(task.id, reader.owner)) ?? [];
  if (!row) return undefined;
  const { report, answer } = bodyOf(row).record;
  const captures = async () => {
    const { record, withheld } = keptIn(row, await blobsOf(database, row.receipt));
    return [...record.captures, ...withheld].flatMap(({ capture: { sha256 }, text }) => (text ? { sha256, text } : []));
  };
  return { report, answer: answer ?? undefined, captures };
}

export function verdictsView(summary: Summary): Markup {
  const counts = (['verified', 'quoted', 'unverified', 'rejected', 'flagged'] as const).map(
    (status) =>
      summary[status] > 0 &&
      html`<span class="count">${sign(status)}${formatCount(summary[status])}<span class="spoken"> ${STATUSES[status].name}</span></span>`,
  );
  return html`${counts}`;
}
