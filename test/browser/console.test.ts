import { hash } from 'node:crypto';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { builtInAgents } from '../../src/agents/index.js';
import { audit, recordsFeature } from '../../src/api/records/index.js';
import { consoleFeature } from '../../src/console/index.js';
import { startHost } from '../../src/host/index.js';
import { scratchFolder, scripted } from '../host/harness/index.js';
import { accessibilityFaults, command, launch, PHONE } from './browser.js';

const QUESTION = 'How long does Kittiwake take to recharge?';
const HOSTILE = '<img src=x onerror=alert(1)><script>alert(2)</script>"\'';

describe.skipIf(!command)('the console', () => {
  let [browser, url, docs] = [];
  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'citewire-console-'));
    docs = join(folder, 'docs');
    cpSync('examples/docs', docs, { recursive: true });
    const team = await builtInAgents({ docs, offline: true });
    const features = [recordsFeature(), consoleFeature({ sourcesFor: () => ({ sources: docs, offline: true }) })];
    const host = await startHost({ agents: team.agents, db: join(folder, 'tasks.db'), port: 0, features });
    team.connect(host);
    [browser, url] = [await launch(), host.url];
    return async () => {
      await browser.close();
      await host.close();
      await team.close();
      rmSync(folder, { recursive: true });
    };
  });

  /** With SHOTS set to a folder, the tests leave a picture of each page there. */
  const looksRight = async (page, name) => {
    if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, `${name}.png`) });
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth <= innerWidth')).toBe(true);
  };
  const titled = (page, name) => page.getByRole('heading', { level: 1, name }).waitFor();

  test('with the keyboard alone: ask, watch the progress, read the evidence, follow up', async () => {
    const { page, problems } = await browser.visit(url);
    await titled(page, 'Ask a question');
    await looksRight(page, 'ask');
    await page.evaluate(`window.steps = []; new MutationObserver(() => steps.push(document.querySelector('.progress li:last-child')?.textContent))
      .observe(document.querySelector('.progress'), { childList: true, subtree: true })`);
    await page.keyboard.type(QUESTION);
    await page.keyboard.press('Enter');
    await titled(page, QUESTION);
    expect(new Set(await page.evaluate('steps.filter(Boolean)')).size).toBeGreaterThan(1);
    expect(await page.locator('.card.chosen mark').first().textContent()).toContain('18 minutes');
    expect(await page.locator('.hop').count()).toBeGreaterThan(1);
    await looksRight(page, 'task');

    for (let n = 0; n < 40 && (await page.evaluate('document.activeElement.ariaLabel')) !== 'Follow-up question'; n++)
      await page.keyboard.press('Tab');
    await page.keyboard.type('How many cars does she take?');
    await page.keyboard.press('Enter');
    await titled(page, 'How many cars');
    expect(await page.locator('.answer').textContent()).toMatch(/Kittiwake.*24/);
    await page.goBack();
    await titled(page, QUESTION);
    expect(problems).toEqual([]);
  });

  test('a pasted answer is verified, and hostile text stays text', async () => {
    const { page, problems } = await browser.visit(`${url}/console/?view=verify`, { colorScheme: 'dark' });
    const pasted = readFileSync('examples/answer.md', 'utf8').replace('docs/fleet.md', 'fleet.md');
    await page
      .getByRole('textbox')
      .fill(`${pasted}\nThe tag \`${HOSTILE}\` broke 3 pages [here](javascript:alert(3)).`);
    await looksRight(page, 'verify');
    await page.getByRole('button', { name: 'Verify' }).click();
    await titled(page, 'A pasted answer');
    await page.locator('.claim.rejected').last().click();
    expect(await page.locator('.card.chosen :is(del, ins)').allTextContents()).toEqual(['81%', '61%']);
    expect(await page.locator('.answer').textContent()).toContain(HOSTILE);
    await looksRight(page, 'verified');
    await page.goto(`${url}/console/?${new URLSearchParams({ view: 'tasks', agent: 'verifier', q: 'onerror' })}`);
    await page.locator('.rows li').waitFor();
    await page.getByRole('searchbox').fill(HOSTILE.replace('1', '9'));
    await page.keyboard.press('Enter');
    await page.getByText('No match among all 1 tasks').waitFor();
    expect([await page.locator('#view img, #view script, [href^="javascript"]').count(), problems]).toEqual([0, []]);
  });

  test('a task is found by search, its bundle audits, and a changed source is shown with the answers that rest on it', async () => {
    const { page, problems } = await browser.visit(`${url}/console/?view=tasks`);
    await titled(page, 'Tasks');
    await looksRight(page, 'tasks');
    await page.getByRole('searchbox').fill('long RECHARGE');
    await page.keyboard.press('Enter');
    await page.getByText('How many cars').waitFor({ state: 'detached' });
    await page.getByRole('link', { name: QUESTION }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download the bundle' }).click(),
    ]);
    expect(await audit(JSON.parse(readFileSync(await download.path(), 'utf8')))).toMatchObject({
      intact: true,
      trusted: true,
    });

    const fleet = join(docs, 'fleet.md');
    writeFileSync(fleet, readFileSync(fleet, 'utf8').replace('18 minutes', '25 minutes'));
    await page.getByRole('button', { name: 'Check the sources again' }).click();
    expect(await page.locator('.recheck').textContent()).toMatch(/now says.*25 minutes.*a quote is gone/s);
    await page.getByRole('link', { name: 'Sources', exact: true }).click();
    await titled(page, 'Sources');
    expect(await page.locator('.rows li').first().textContent()).toMatch(/The fleet.*a quote is gone/);
    await looksRight(page, 'sources');
    await page.getByRole('link', { name: 'The fleet' }).click();
    await page.getByText(/answers resting on it/).waitFor();
    await looksRight(page, 'answers');
    expect(problems).toEqual([]);
  });

  test('under authentication it asks for a key, and says so if the key is wrong', async () => {
    const auth = { apiKeys: [{ caller: 'reader', sha256: hash('sha256', 'right-key') }] };
    const host = await startHost({
      agents: [scripted],
      db: join(scratchFolder(), 'tasks.db'),
      port: 0,
      auth,
      features: [consoleFeature()],
    });
    onTestFinished(() => host.close());
    const { page, problems } = await browser.visit(host.url);
    await titled(page, 'Sign in');
    await looksRight(page, 'sign-in');
    for (const [text, shown] of [
      ['wrong', 'did not accept'],
      ['right-key', 'Ask a question'],
      ['Hello', 'You said: Hello'],
    ]) {
      await page.keyboard.type(text);
      await page.keyboard.press('Enter');
      await page.getByText(shown).first().waitFor();
    }
    await page.getByText('This host has not checked the answer').waitFor();
    expect(problems).toEqual([]);
  });

  test.each(['light', 'dark'])('every page fits a phone, in %s', async (colorScheme) => {
    const { page } = await browser.visit(url, { viewport: PHONE, colorScheme });
    for (const [link, title] of [
      ['Verify', 'Verify an'],
      ['Sources', 'Sources'],
      ['Agents', 'Agents'],
      ['Tasks', 'Tasks'],
      [QUESTION, QUESTION],
    ]) {
      await page.getByRole('link', { name: link, exact: true }).first().click();
      await titled(page, title);
      await looksRight(page, `phone-${colorScheme}-${link.slice(0, 3)}`);
    }
  });
});
