import type { Answer } from '../../agents/answer.js';
import { openModels } from '../../agents/models.js';
import { printable } from '../../report/printable.js';
import { printJson } from '../io.js';
import { type Progress, progressLine } from '../progress.js';
import type { ResultFlags } from '../verify-options.js';
import type { AgentFlags } from './agent-options.js';
import { teamOptions } from './team-options.js';

interface AskFlags extends AgentFlags, ResultFlags {
  follow?: string[];
  reply?: string;
  db?: string;
}

/** More than this many unreadable files would bury the answer. `--json` lists them all. */
const MOST_WARNINGS = 10;

/** What the writer adds to an answer. The terminal shows these in its own way. */
const OUR_OWN_TEXT = new Set(['source list', 'verdict mark']);

function warnOfUnreadable({ unreadable }: Answer): void {
  const lines = unreadable
    .slice(0, MOST_WARNINGS)
    .map(({ source, reason }) => `Not searched: ${reason.includes(source) ? reason : `${source}. ${reason}`}`);
  if (unreadable.length > MOST_WARNINGS) lines.push(`And ${unreadable.length - MOST_WARNINGS} more: see --json.`);
  for (const line of lines) process.stderr.write(`${printable(line)}\n`);
}

/** Two downloads and the indexing run at once. The line follows one until it ends. */
function oneAtATime(update: (progress: Progress) => void): (progress: Progress) => void {
  let shown: string | undefined;
  let heard = 0;
  return (progress) => {
    if (shown !== undefined && shown !== progress.label && performance.now() - heard < 1000) return;
    shown = progress.done < progress.total ? progress.label : undefined;
    heard = performance.now();
    update(progress);
  };
}

export async function runAsk(question: string, flags: AskFlags): Promise<void> {
  const progress = progressLine();
  const onProgress = oneAtATime(progress.update);
  // The models load in their own processes while this one loads the rest of its code.
  const models = openModels({ judge: flags.judge, model: flags.model, onProgress });
  models.warm();
  const { ask } = await import('../../agents/ask.js');
  const options = { ...teamOptions(flags), db: flags.db, referenceTaskIds: flags.follow, taskId: flags.reply };
  const result = await ask(question, { ...options, models, onProgress }).finally(progress.clear);

  const { conclude, printReport } = await import('../results.js');
  const { captures, ...printed } = result;
  const { answer, report, outcome, taskId } = result;
  warnOfUnreadable(result);
  if (flags.json) printJson(printed);
  else if (outcome === 'answered')
    await printReport({ ...report, skipped: report.skipped?.filter(({ reason }) => !OUR_OWN_TEXT.has(reason)) });
  else process.stdout.write(`${printable(answer)}\n`);
  if (!flags.json && outcome !== 'no_answer') {
    const next = outcome === 'answered' ? 'To follow up, add --follow' : 'Ask again with your reply, and add --reply';
    process.stderr.write(`\n${next} ${taskId}\n`);
  }
  await conclude({ report, answer, captures, title: question }, flags);
}
