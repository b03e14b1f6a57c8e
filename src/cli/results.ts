import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Capture } from '../contract/capture.js';
import type { Report } from '../contract/report.js';
import { passes } from '../contract/summary.js';
import type { RenderOptions } from '../report/terminal.js';
import type { ResultFlags } from './verify-options.js';
import { writeOutput } from './write-output.js';

/** A file under the working folder is shown as the path that the user would type. */
export function showUrl(url: string): string {
  if (!url.startsWith('file:///') || /%2f/i.test(url) || !URL.canParse(url)) return url;
  const path = relative('.', fileURLToPath(url));
  return path.startsWith('..') ? url : path;
}

/** Prints a report for a person. */
export async function printReport(report: Report, options: RenderOptions = {}): Promise<void> {
  const { renderTerminal } = await import('../report/terminal.js');
  const { stdout } = process;
  const color = stdout.isTTY ? stdout.hasColors() : Number(process.env.FORCE_COLOR) > 0;
  stdout.write(renderTerminal(report, { color, width: Math.min(stdout.columns || 100, 110), showUrl, ...options }));
}

export interface Outcome {
  report: Report;
  answer?: string;
  captures?: Capture[];
  title?: string;
}

/** Writes the report files that were asked for, and sets the exit status. */
export async function conclude(outcome: Outcome, flags: ResultFlags): Promise<void> {
  if (flags.report) {
    const { renderHtmlReport } = await import('../report/html/page.js');
    await writeOutput(flags.report, renderHtmlReport({ ...outcome, showUrl }));
  }
  if (flags.junit)
    await writeOutput(flags.junit, (await import('../report/junit.js')).renderJunit(outcome.report, flags));
  process.exitCode = passes(outcome.report, flags) ? 0 : 1;
}
