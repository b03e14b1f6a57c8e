import { existsSync } from 'node:fs';
import { FINDING_CODES, type FindingCode } from '../../contract/codes.js';
import { CitewireError } from '../../contract/errors.js';
import type { Report } from '../../contract/report.js';
import { applyExceptions, formatExceptions, parseExceptions, recordExceptions } from '../../report/exceptions.js';
import { readInput } from '../read-input.js';
import { writeOutput } from '../write-output.js';

export interface ReviewFlags {
  exceptions?: string;
  accept?: string;
  acceptCodes?: string;
}

function codesOf(list: string): FindingCode[] {
  return list.split(',').map((written) => {
    const code = FINDING_CODES.find((each) => each === written.trim());
    if (code) return code;
    throw new CitewireError('invalid_option', `--accept-codes names "${written}", which is no finding code.`);
  });
}

/** Reads the file of reviewed exceptions before any work is done, and returns the step that applies it to the report. */
export async function prepareReview({
  exceptions: file,
  accept,
  acceptCodes,
}: ReviewFlags): Promise<(report: Report) => Promise<Report>> {
  if (!file) throw new CitewireError('invalid_option', '--accept needs --exceptions FILE, the file to write.');
  if (acceptCodes && !accept) throw new CitewireError('invalid_option', '--accept-codes needs --accept REASON.');
  const codes = acceptCodes === undefined ? undefined : codesOf(acceptCodes);
  const existing = accept && !existsSync(file) ? [] : parseExceptions(await readInput(file), file);
  return async (checked) => {
    const exceptions = accept === undefined ? existing : recordExceptions(checked, { reason: accept, codes, existing });
    if (accept !== undefined) await writeOutput(file, formatExceptions(exceptions));
    const { report, lapsed } = applyExceptions(checked, exceptions);
    if (lapsed.length > 0)
      process.stderr.write(`Exceptions in ${file} that no longer match a claim: ${lapsed.length}\n`);
    return report;
  };
}
