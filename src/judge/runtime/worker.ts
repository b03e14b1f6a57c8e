// The process that holds a model. Its arguments are the model's name and the precision.
import { messageOf } from '../../contract/errors.js';
import type { Progress } from '../model/checkpoints.js';
import { loadClassifier, type ModelInfo, type Outputs, type Pair } from '../model/classifier.js';
import { readConfig } from '../model/config.js';
import { type Precision, prepare } from '../model/prepare.js';

export type WorkerMessage =
  | { type: 'progress'; progress: Progress }
  | { type: 'ready'; info: ModelInfo }
  | { type: 'result'; outputs: Outputs | null }
  | { type: 'failed'; message: string };

const send = (message: WorkerMessage) => void process.send?.(message);
const fail = (error: unknown) => send({ type: 'failed', message: messageOf(error) });

process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole process group. The parent decides what it means, and may still have work to finish.
process.on('SIGINT', () => {});

try {
  const [model, precision] = process.argv.slice(2) as [string, Precision];
  const folders = await prepare(model, precision, (progress) => send({ type: 'progress', progress }));
  const isReader = readConfig(folders.checkpoint).family === 'roberta';
  const load = isReader ? (await import('../model/span-reader.js')).loadSpanReader : loadClassifier;
  const { info, classify } = await load(folders);
  process.on('message', (pair: Pair) => classify(pair).then((outputs) => send({ type: 'result', outputs }), fail));
  send({ type: 'ready', info });
} catch (error) {
  fail(error);
}
