export {
  type AcceptOptions,
  applyExceptions,
  formatExceptions,
  parseExceptions,
  type ReviewedException,
  recordExceptions,
} from './exceptions.js';
export { renderHtmlReport } from './html/page.js';
export { reportView } from './html/report.js';
export { STYLE } from './html/style.js';
export type { ReportView } from './html/view.js';
export { renderJunit } from './junit.js';
export { passageLink } from './links.js';
export { type RenderOptions, renderTerminal } from './terminal.js';
