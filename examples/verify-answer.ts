import { readFile } from 'node:fs/promises';
import { verify } from 'citewire';

const file = 'examples/answer.md';
const report = await verify(await readFile(file, 'utf8'), { file, sources: 'examples/docs' });
for (const { verdict, claim } of report.claims) console.log(verdict, claim);
