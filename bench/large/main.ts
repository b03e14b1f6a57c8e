import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import JSZip from 'jszip';
import { type Mark, pdfOf } from './pdf-of.js';

// npm run build && npm run bench -- large [--sizes 1,10,50] [--formats html,md,json,pdf,docx]
const { values } = parseArgs({
  options: {
    sizes: { type: 'string', default: '1,10,50' },
    formats: { type: 'string', default: 'html,md,json,pdf,docx' },
  },
});

const sentence = (n: number) =>
  `Output at mill ${n} rose ${n % 97}% in the quarter, and the board expects more of the same.`;
const paragraph = (n: number) => [0, 1, 2, 3].map((offset) => sentence(4 * n + offset)).join(' ');
const fill = <Unit>(bytes: number, unit: (n: number) => Unit, size = String(unit(10_000)).length) =>
  Array.from({ length: Math.ceil(bytes / size) }, (_, n) => unit(n));

const MAKERS: Record<string, (bytes: number) => string | Buffer | Promise<Buffer>> = {
  html: (bytes) =>
    fill(
      bytes,
      (n) => `<h2>Mill ${n}</h2><p>${paragraph(n)}</p><table><tr><th>Item<th>2026<tr><td>Ore<td>${n}</table>`,
    ).join('\n'),
  md: (bytes) =>
    fill(bytes, (n) => `## Mill ${n}\n\n${paragraph(n)}\n\n| Item | 2026 |\n|---|---|\n| Ore | ${n} |\n`).join('\n'),
  json: (bytes) => `[${fill(bytes, (n) => JSON.stringify({ mill: n, note: `${sentence(n)}\n` })).join(',\n')}]`,
  pdf: (bytes) =>
    pdfOf(
      fill(
        bytes,
        (page) => Array.from({ length: 50 }, (_, n): Mark => [72, 680 - 11 * n, sentence(page * 50 + n)]),
        6000,
      ),
    ),
  docx: (bytes) => {
    const body = fill(bytes, (n) => `<w:p><w:r><w:t>${paragraph(n)}</w:t></w:r></w:p>`).join('');
    const xml = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`;
    return new JSZip().file('word/document.xml', xml).generateAsync({ type: 'nodebuffer' });
  },
};

// Each read has a process of its own, so that its peak memory is its own.
const READ = `
  const { readSourceFile } = await import(${JSON.stringify(new URL('../../dist/sources/index.js', import.meta.url).href)});
  const before = performance.now();
  await readSourceFile(process.argv[1]);
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  console.log(((performance.now() - before) / 1000).toFixed(2), 's,', ((userCPUTime + systemCPUTime) / 1e6).toFixed(2), 's of CPU,', Math.round(maxRSS / 1024), 'MB peak');`;

const folder = mkdtempSync(join(tmpdir(), 'citewire-large-'));
try {
  for (const format of values.formats.split(',')) {
    for (const size of values.sizes.split(',')) {
      const path = join(folder, `source.${format}`);
      writeFileSync(path, (await MAKERS[format]?.(Number(size) * 2 ** 20)) ?? '');
      console.log(
        `${format} ${size} MB: ${execFileSync(process.execPath, ['--input-type=module', '-e', READ, path])}`.trim(),
      );
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
