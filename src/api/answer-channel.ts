import { channel } from 'node:diagnostics_channel';
import type { Report } from '../contract/report.js';

/** What is published for every answer that a hop signs. */
export interface AnswerEvent {
  agent: string;
  taskId: string;
  report: Report;
}

/** A diagnostics channel, so that a process can count verdicts without any agent knowing of it. */
export const answerChannel = channel('citewire:answer');
