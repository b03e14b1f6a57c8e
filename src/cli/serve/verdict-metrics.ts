import { Counter, type Registry } from 'prom-client';
import { type AnswerEvent, answerChannel } from '../../api/answer-channel.js';

/** Counts the verdicts and findings of every answer that this process signs. */
export function countVerdicts(registry: Registry): void {
  const registers = [registry];
  const verdicts = new Counter({
    name: 'citewire_verdicts_total',
    help: 'Claims in signed answers.',
    labelNames: ['agent', 'verdict'],
    registers,
  });
  const findings = new Counter({
    name: 'citewire_findings_total',
    help: 'Findings in signed answers, with the verdict of their claim.',
    labelNames: ['agent', 'code', 'verdict'],
    registers,
  });
  answerChannel.subscribe((message) => {
    const { agent, report } = message as AnswerEvent;
    for (const { verdict, findings: found } of report.claims) {
      verdicts.inc({ agent, verdict });
      for (const { code } of found) findings.inc({ agent, code, verdict });
    }
  });
}
