import { resolveRelativeLinks } from '../../api/relative-links.js';
import { createVerifier } from '../../api/verifier.js';
import type { Delivery } from '../../contract/claim.js';
import type { ExportFormat } from '../../formats/export/index.js';
import { importText } from '../../formats/import.js';
import { mergeSubmissions } from '../../formats/submission.js';
import { printJson } from '../io.js';
import { progressLine } from '../progress.js';
import { readInput } from '../read-input.js';
import { conclude, printReport } from '../results.js';
import { type SourceFlags, sourceOptions } from '../source-options.js';
import type { JudgeFlags, ResultFlags } from '../verify-options.js';
import type { ReviewFlags } from './review.js';

interface VerifyFlags extends SourceFlags, JudgeFlags, ResultFlags, ReviewFlags {
  trustCarried?: boolean;
  quiet?: boolean;
  format?: ExportFormat;
}

export async function runVerify(files: string[], flags: VerifyFlags): Promise<void> {
  const submissions: Delivery[] = [];
  for (const file of files) {
    const imported = await importText(await readInput(file), file === '-' ? {} : { file });
    if (file !== '-') resolveRelativeLinks(imported, file);
    submissions.push(imported);
  }
  const submission = mergeSubmissions(submissions);
  const { answer } = submission;

  const reviewing = flags.exceptions ?? flags.accept ?? flags.acceptCodes;
  const review = reviewing === undefined ? undefined : await (await import('./review.js')).prepareReview(flags);

  const progress = progressLine();
  const verifier = await createVerifier({
    ...(await sourceOptions(flags)),
    judge: flags.judge,
    judgeOptions: { onProgress: progress.update },
    policy: flags.policy,
    trustCarried: flags.trustCarried,
  });
  const onClaim = (done: number, total: number) => progress.update({ label: 'Checking claims', done, total });
  const { report: checked, captures } = await verifier.check(submission, { onClaim }).finally(() => {
    progress.clear();
    return verifier.close();
  });
  const report = review ? await review(checked) : checked;

  if (flags.json) printJson(report);
  else if (!flags.format) await printReport(report, { onlyProblems: flags.quiet });
  else
    process.stdout.write((await import('../../formats/export/index.js')).EXPORTERS[flags.format](report, { answer }));
  await conclude({ report, answer, captures, title: files.join(', ') }, flags);
}
