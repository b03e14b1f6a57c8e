import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from './config.js';
import { exactDense, quantisedDense } from './dense.js';
import { Encoder } from './encoder.js';
import { Graph } from './onnx.js';
import type { Precision } from './prepare.js';
import { Safetensors } from './safetensors.js';
import { packVocabulary } from './unigram.js';

/** The runtime maps weights from their file, at offsets that every system's page size must divide. */
const ALIGNMENT = 65536;

/** Turns a checkpoint into what loads fast: an ONNX graph, its weights and, for DeBERTa, a packed vocabulary. */
export async function compile(
  checkpoint: string,
  folder: string,
  precision: Precision,
  report: (done: number, total: number) => void,
): Promise<void> {
  const config = readConfig(checkpoint);
  report(0, config.layers);
  if (config.family === 'deberta') {
    const tokenizer = JSON.parse(readFileSync(join(checkpoint, 'tokenizer.json'), 'utf8'));
    writeFileSync(join(folder, 'vocabulary.json'), JSON.stringify(packVocabulary(tokenizer)));
  }
  let size = 0;
  const graph = new Graph((bytes) => {
    const offset = size;
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);
    appendFileSync(join(folder, 'weights.bin'), padded);
    size += padded.length;
    return { location: 'weights.bin', offset };
  });
  const weights = new Safetensors(join(checkpoint, 'model.safetensors'));
  try {
    const encoder = new Encoder(graph, weights, config, precision === 'int8' ? quantisedDense : exactDense);
    await encoder.build((done) => report(done, config.layers));
  } finally {
    weights.close();
  }
  writeFileSync(join(folder, 'graph.onnx'), graph.encode());
}
