import { measureMemory, measureReads, measureStreaming } from './growth.js';
import { measureThroughput } from './throughput.js';

const [what = '', size, binding] = process.argv.slice(2);
const measures: Record<string, (size?: number, binding?: string) => Promise<void>> = {
  throughput: measureThroughput,
  streaming: measureStreaming,
  reads: measureReads,
  memory: measureMemory,
};
const measure = measures[what];
if (measure) await measure(size ? Number(size) : undefined, binding);
else {
  console.error(
    'Usage: npm run bench -- host throughput [SECONDS [BINDING]] | streaming [CHUNKS] | reads [TASKS] | memory [TASKS]',
  );
  process.exitCode = 2;
}
