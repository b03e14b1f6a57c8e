import { cpus } from 'node:os';
import { importText } from '../../src/formats/index.js';
import { INPUTS } from './inputs.js';

// npm run bench -- formats [LARGEST]: the time to import each format, from a hundredth of LARGEST claims up to it.
const largest = Number(process.argv[2] ?? 100_000);
const sizes = [largest / 100, largest / 10, largest];

/** Processor time, so that a busy machine disturbs the figure less. */
async function microsecondsEach(text: string, count: number): Promise<number> {
  const before = process.cpuUsage();
  const { claims } = await importText(text);
  const { user, system } = process.cpuUsage(before);
  if (claims.length !== count) throw new Error(`Read ${claims.length} claims of ${count}.`);
  return (user + system) / count;
}

console.log(`${cpus()[0]?.model}, Node ${process.versions.node}. Microseconds for each claim.\n`);
console.log(`| Input | ${sizes.map((size) => size.toLocaleString('en-US')).join(' | ')} |\n|---|---:|---:|---:|`);
for (const [name, make] of Object.entries(INPUTS)) {
  await importText(make(largest / 10));
  const figures = [];
  for (const size of sizes) figures.push((await microsecondsEach(make(size), size)).toFixed(0));
  console.log(`| ${name} | ${figures.join(' | ')} |`);
}
