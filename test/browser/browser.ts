import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { renderHtmlReport } from '../../src/report/index.js';

export const DESKTOP = { width: 1360, height: 900 };
export const PHONE = { width: 360, height: 740 };

/** The browser that CHROMIUM names, as a path or a command. The tests are skipped without it. */
export const command = process.env.CHROMIUM;

export async function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, command));
  const browser = await chromium.launch({
    executablePath: onPath.find(existsSync) ?? command,
    args: ['--disable-gpu', '--disable-quic'],
  });
  const folder = mkdtempSync(join(tmpdir(), 'citewire-report-'));
  let count = 0;
  return {
    /** Opens a report from a file, offline. `problems` collects errors, refusals by the policy, and any request. */
    async open(view, { hash = '', ...options } = {}) {
      const file = join(folder, `${count++}.html`);
      writeFileSync(file, renderHtmlReport(view));
      const page = await browser.newPage({ viewport: DESKTOP, offline: true, ...options });
      const url = pathToFileURL(file).href;
      const problems = [];
      page.on('pageerror', (error) => problems.push(error.message));
      page.on('console', (message) => problems.push(message.text()));
      page.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
      await page.goto(url + hash);
      return { page, problems };
    },
    /** Opens a page of a host. `problems` collects errors, refusals by the policy, and any request to another origin. */
    async visit(url, options = {}) {
      const page = await browser.newPage({ viewport: DESKTOP, ...options });
      const problems = [];
      page.on('pageerror', (error) => problems.push(error.message));
      page.on('console', (message) => /status of 4/.test(message.text()) || problems.push(message.text()));
      page.on('request', (request) => request.url().includes(new URL(url).origin) || problems.push(request.url()));
      page.setDefaultTimeout(120_000);
      await page.goto(url);
      return { page, problems };
    },
    async close() {
      await browser.close();
      rmSync(folder, { recursive: true });
    },
  };
}

export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(', ')}`);
}
