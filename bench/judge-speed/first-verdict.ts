import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';

const PROGRAM = `
  const { verify } = await import('citewire');
  const url = 'https://mill.example/q3';
  const sources = [{ url, text: 'Ore output rose 14% in the third quarter, helped by a new pump.' }];
  const report = await verify([{ claim: 'Output went up by 14% in Q3.', url }], { sources, offline: true });
  process.stdout.write(report.claims[0].verdict);
  process.stdin.resume();`;

/** The megabytes resident in a process and its children. */
export function residentMegabytes(pid: number): number {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const rows = processes.map((line) => line.trim().split(/\s+/).map(Number));
  return Math.round(
    rows.filter((row) => row.slice(0, 2).includes(pid)).reduce((sum, row) => sum + (row[2] as number), 0) / 1024,
  );
}

/** Times a new process, with the model in the cache, from its start to its first verdict. */
export async function firstVerdict(): Promise<{ seconds: number; megabytes: number }> {
  const start = performance.now();
  const child = spawn(process.execPath, ['--input-type=module', '-e', PROGRAM], { stdio: ['pipe', 'pipe', 'inherit'] });
  const [verdict] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  const seconds = (performance.now() - start) / 1000;
  if (`${verdict}` !== 'verified') throw new Error(`The first verdict was ${verdict}. Run \`npm run build\` first.`);
  const megabytes = residentMegabytes(child.pid as number);
  child.stdin.end();
  return { seconds, megabytes };
}
