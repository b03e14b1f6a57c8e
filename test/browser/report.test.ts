import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { HOSTILE } from '../formats/helpers.js';
import { claim, finding, reportOf, source } from '../report/reports.js';
import { filledWith, showcase } from '../report/showcase.js';
import { accessibilityFaults, command, DESKTOP, launch, PHONE } from './browser.js';

describe.skipIf(!command)('the HTML report in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  const card = (page) => page.locator('.card:visible');
  const shownClaims = (page) => page.locator('.claim:not(.out)').count();
  const focused = (page) => page.evaluate('document.activeElement.hash ?? document.activeElement.className');
  const overflows = (page) => page.evaluate('document.documentElement.scrollWidth > innerWidth');

  test('opens offline at the gravest claim, with the altered words marked', async () => {
    const { page, problems } = await browser.open(showcase);
    expect(await card(page).getAttribute('id')).toBe('claim-3');
    expect(await card(page).locator('del').allInnerTexts()).toEqual(['8%']);
    expect(await card(page).locator('ins').allInnerTexts()).toEqual(['3%']);
    expect(await page.locator('.hop.rejected .name').allTextContents()).toEqual(['Summariser']);
    expect(problems).toEqual([]);
  });

  test('choosing a claim shows its passage in its surroundings, and its source', async () => {
    const { page } = await browser.open(showcase);
    await page
      .getByRole('link', { name: /new flotation process.*Verified/ })
      .locator('span')
      .first()
      .click();
    expect(await card(page).locator('mark').innerText()).toBe('The new flotation process cut waste by a fifth.');
    expect(await card(page).innerText()).toMatch(
      /0\.97.*4,800 tonnes\. The new.*Northfield Mining.*Primary.*2 Oct 2026.*1 Nov 2026/s,
    );
    await page.reload();
    expect(await card(page).getAttribute('id')).toBe('claim-2');
  });

  test('filters and searches, and a link to a hidden claim clears the filter', async () => {
    const { page } = await browser.open(showcase);
    await page.getByRole('button', { name: 'Unverified 2' }).click();
    expect(await page.locator('.claim:visible').count()).toBe(2);
    expect(await card(page).getAttribute('id')).toBe('claim-6');
    await page.getByRole('searchbox').fill('LOGIN');
    expect(await page.getByRole('status').innerText()).toBe('Showing 1 of 8');
    await page.getByRole('searchbox').fill('no such words');
    expect(await page.getByText('No claim matches.').isVisible()).toBe(true);
    expect(await card(page).count()).toBe(0);
    await page.locator('.hops').getByRole('link', { name: 'Claim 3' }).click();
    expect([await shownClaims(page), await card(page).getAttribute('id')]).toEqual([8, 'claim-3']);
  });

  test('works by keyboard alone', async () => {
    const { page } = await browser.open(showcase);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      return focused(page);
    };
    expect(await press(...Array(9).fill('Tab'))).toBe('#claim-3');
    expect([await press('ArrowDown'), await press('End'), await press('Home')]).toEqual([
      '#claim-4',
      '#claim-8',
      '#claim-1',
    ]);
    expect(await press('Tab')).toContain('evidence');
    await press('Tab', 'Tab', 'Enter');
    expect(await card(page).getAttribute('id')).toBe('claim-2');
    expect(await press('Tab')).toContain(':~:text=');
    expect(await press('Escape')).toBe('#claim-2');
    await press(...Array(4).fill('Shift+Tab'), 'Space');
    expect(await shownClaims(page)).toBe(2);
  });

  test.each([
    ['light', DESKTOP],
    ['dark', DESKTOP],
    ['light', PHONE],
    ['dark', PHONE],
  ])('axe finds no fault in %s at %j', async (colorScheme, viewport) => {
    const { page } = await browser.open(showcase, { colorScheme, viewport });
    await page.locator('.skipped summary').click();
    for (const number of [3, 5, 6]) {
      await page.locator(`.claim[href="#claim-${number}"]`).press('Enter');
      expect(await accessibilityFaults(page)).toEqual([]);
    }
    const background = await page.evaluate('getComputedStyle(document.body).backgroundColor');
    expect(Number(/\d+/.exec(background)) < 128).toBe(colorScheme === 'dark');
  });

  test('on a phone the evidence is a sheet that leaves its claim in sight', async () => {
    const { page } = await browser.open(showcase, { viewport: PHONE });
    expect([await card(page).count(), await overflows(page)]).toEqual([0, false]);
    const last = page.locator('.claim').last();
    await last.locator('span').first().click();
    const [link, sheet] = [await last.boundingBox(), await page.locator('.evidence').boundingBox()];
    expect(link.y >= 0 && link.y + link.height <= sheet.y).toBe(true);
    await page.getByRole('button', { name: 'Close' }).click();
    expect(await card(page).count()).toBe(0);
  });

  test('hostile text stays text, and only http and https are linked', async () => {
    const text = `${HOSTILE.join(' ')} ${'W'.repeat(300)}`;
    const { page, problems } = await browser.open(filledWith(text), { viewport: PHONE, hash: '#claim-2' });
    expect(await card(page).locator('h3').innerText()).toContain(HOSTILE.slice(0, 3).join(' '));
    const links = await page.locator('[href]').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
    expect(links.filter((link) => !/^(?:#claim-\d|https:\/\/mill\.example\/)/.test(link))).toEqual([]);
    expect(await page.locator('script, img, [onload], [onerror]').count()).toBe(1);
    expect([await page.evaluate('window.hacked'), await overflows(page), problems]).toEqual([undefined, false, []]);
  });

  test('the policy stops a script that is not the report’s own', async () => {
    const { page, problems } = await browser.open(showcase);
    await page.evaluate(
      'document.body.append(Object.assign(document.createElement("script"), { text: "window.hacked = 1" }))',
    );
    expect(await page.evaluate('window.hacked')).toBeUndefined();
    await expect.poll(() => problems.join()).toContain('Content Security Policy');
  });

  test('reads without scripts, as on a CI server that forbids them', async () => {
    const { page } = await browser.open(showcase, { javaScriptEnabled: false });
    expect(await card(page).getAttribute('id')).toBe('claim-3');
    await page.locator('.claim[href="#claim-5"]').press('Enter');
    expect(await card(page).getAttribute('id')).toBe('claim-5');
  });

  test('prints every claim with its evidence, whatever the filter and colour scheme', async () => {
    const { page } = await browser.open(showcase, { colorScheme: 'dark' });
    await page.getByRole('button', { name: 'Rejected 2' }).click();
    await page.emulateMedia({ media: 'print' });
    expect([await page.locator('.claim:visible').count(), await card(page).count()]).toEqual([8, 8]);
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(255, 255, 255)');
  });

  test('5,000 claims can be filtered and walked', async () => {
    const failed = { verdict: 'unverified', findings: [finding('not_supported')] };
    const claims = Array.from({ length: 5000 }, (_, at) =>
      claim({ claim: `Mill ${at} grew.`, ...(at % 1000 === 999 && failed) }),
    );
    const { page, problems } = await browser.open({ report: reportOf(claims) }, { hash: '#claim-4000' });
    const top = async () => (await page.locator('[aria-current=true]').boundingBox()).y;
    await expect.poll(top, { timeout: 30_000 }).toSatisfy((y) => y > 0 && y < DESKTOP.height);
    await page.locator('[data-filter=unverified]').click();
    expect(await shownClaims(page)).toBe(5);
    await page.locator('[aria-current=true]').press('End');
    expect([await page.locator('.chosen h3').innerText(), problems]).toEqual(['Mill 4999 grew.', []]);
  });

  test('a source link opens the page at the passage', async () => {
    const passage = 'Ore output, re-counted by hand & by scale, rose 14% (to 4,800 t) in the third quarter.';
    const server = createServer((_, response) => {
      response.setHeader('content-type', 'text/html');
      response.end(
        `<div style="height: 5000px"></div><p>${passage.replace('&', '&amp;').replace('14%', '<b>14%</b>')}</p>`,
      );
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    try {
      const sources = [
        source({ url: `http://127.0.0.1:${server.address().port}/`, quote: { match: 'exact', text: passage } }),
      ];
      const { page } = await browser.open({ report: reportOf([claim({ sources })]) }, { offline: false });
      const [opened] = await Promise.all([page.context().waitForEvent('page'), card(page).getByRole('link').click()]);
      await opened.waitForLoadState();
      await expect.poll(() => opened.evaluate('scrollY'), { timeout: 30_000 }).toBeGreaterThan(3000);
    } finally {
      server.close();
    }
  });
});
