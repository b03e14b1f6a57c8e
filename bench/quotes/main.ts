import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { measureAltered } from './altered.js';
import { measureSpeed } from './speed.js';

const [what, data, seed = '1'] = process.argv.slice(2);
if (what === 'altered' && data) await measureAltered(data, Number(seed));
else if (what === 'speed') {
  setFlagsFromString('--expose-gc');
  globalThis.gc = runInNewContext('gc');
  await measureSpeed();
} else {
  console.error('Usage: npm run bench -- quotes altered DATA_FOLDER [SEED], or npm run bench -- quotes speed');
  process.exitCode = 2;
}
