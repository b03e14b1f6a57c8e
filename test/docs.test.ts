import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_EFFECTS } from '../src/contract/codes.js';

const pages = [
  'README.md',
  'SECURITY.md',
  ...['docs', 'spec'].flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name))),
].filter((name) => name.endsWith('.md'));
const read = (file) => readFileSync(file, 'utf8');
const prose = (file) => read(file).replace(/```.*?```/gs, '');
const anchorsOf = (file) =>
  prose(file)
    .match(/(?<=^#+ ).*/gm)
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

test('every link between pages leads somewhere', () => {
  const broken = pages.flatMap((page) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('code that is marked as an example stands in that example', () => {
  const quoted = pages.flatMap((page) => [...read(page).matchAll(/<!-- (examples\/\S+) -->\n```\w*\n(.*?)```/gs)]);
  expect(quoted.length).toBeGreaterThan(1);
  for (const [, file, code] of quoted) expect(read(file)).toContain(code);
});

test('the table of finding codes is the one in force', () => {
  const rows = read('docs/contract.md').matchAll(/^\| `(\w+)` \| (rejected|unverified|flagged) \|/gm);
  expect(Object.fromEntries([...rows].map(([, code, effect]) => [code, effect]))).toEqual(DEFAULT_EFFECTS);
});
