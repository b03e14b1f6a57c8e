import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import type { ClaimReport } from '../../src/contract/report.js';
import { summarise } from '../../src/contract/summary.js';
import { createCapture } from '../../src/custody/digest.js';
import { renderHtmlReport } from '../../src/report/index.js';

// npm run bench -- formats-report BROWSER [CLAIMS]: how quick a large HTML report is. Build first.
const [executablePath = '/usr/bin/chromium', count = '5000'] = process.argv.slice(2);

const filler = 'The mill ran all three lines from July, for the first time since the flood. '.repeat(4);
const captures = Array.from({ length: Number(count) }, (_, n) =>
  createCapture({ url: `https://mill.example/${n}`, text: `${filler}Output at mill ${n} rose 14% in Q3. ${filler}` }),
);
const claims = captures.map(({ url, sha256, text: whole }, n): ClaimReport => {
  const span = { start: filler.length, end: whole.length - filler.length - 1 };
  const text = whole.slice(span.start, span.end);
  const altered = n % 10 === 0;
  const quote = altered
    ? { match: 'altered' as const, cited: text.replace('14%', '41%') }
    : { match: 'exact' as const };
  return {
    claim: text,
    verdict: altered ? 'rejected' : 'verified',
    flagged: false,
    support: { label: 'supported', score: 0.97 },
    sources: [{ url, title: `Mill ${n}`, publisher: 'Mill', capture: sha256, quote: { ...quote, ...span, text } }],
    findings: altered ? [{ code: 'quote_altered', severity: 'error', effect: 'rejected', message: 'It differs.' }] : [],
  };
});

const started = performance.now();
const html = renderHtmlReport({ report: { summary: summarise(claims), claims }, captures });
const figures: Record<string, number> = { 'Write the file': performance.now() - started };

const folder = mkdtempSync(join(tmpdir(), 'citewire-bench-'));
writeFileSync(join(folder, 'report.html'), html);
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ offline: true });
  await page.goto(pathToFileURL(join(folder, 'report.html')).href);
  const untilPainted = (action: string) =>
    page.evaluate<number>(`(async () => {
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      const start = performance.now();
      ${action};
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      return performance.now() - start;
    })()`);
  figures['Load it whole'] = await page.evaluate('performance.getEntriesByType("navigation")[0].loadEventEnd');
  figures['Choose a claim'] = await untilPainted('document.querySelector("[data-step=\'1\']").click()');
  figures['Filter by verdict'] = await untilPainted('document.querySelector("[data-filter=rejected]").click()');
  figures['First search'] = await untilPainted(
    'Object.assign(document.querySelector("input"), { value: "mill 12" }).dispatchEvent(new Event("input"))',
  );
  console.log(
    `${cpus()[0]?.model}, Chromium ${browser.version()}. ${count} claims, ${(html.length / 1e6).toFixed(1)} MB.\n`,
  );
  console.log('| Step | Milliseconds |\n|---|---:|');
  for (const [step, time] of Object.entries(figures)) console.log(`| ${step} | ${time.toFixed(0)} |`);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
