import type { Report } from '../../contract/report.js';
import type { ExportOptions } from './compose.js';
import { toCslJson } from './csl.js';
import { toCsv } from './csv.js';
import { renderAnswer, toMarkdown } from './markdown.js';
import { toAgentStackMessage, toAiSdkMessage } from './messages.js';

export type ExportFormat = 'markdown' | 'ai-sdk' | 'agent-stack' | 'csl-json' | 'csv';
export type Exporter = (report: Report, options?: ExportOptions) => string;

const asJson =
  (build: (report: Report, options?: ExportOptions) => unknown): Exporter =>
  (report, options) =>
    `${JSON.stringify(build(report, options), null, 2)}\n`;

/** Each way to write a report out, by the name that `verify --format` takes. Each gives the whole text of a file. */
export const EXPORTERS: Record<ExportFormat, Exporter> = {
  markdown: toMarkdown,
  'ai-sdk': asJson(toAiSdkMessage),
  'agent-stack': asJson(toAgentStackMessage),
  'csl-json': asJson(toCslJson),
  csv: toCsv,
};

export { type ExportOptions, renderAnswer, toAgentStackMessage, toAiSdkMessage, toCslJson, toCsv, toMarkdown };
