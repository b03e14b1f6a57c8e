import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ort from 'onnxruntime-node';
import { type Config, readConfig } from './config.js';
import { Safetensors } from './safetensors.js';
import { type Tokenizer, unigramTokenizer } from './unigram.js';

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

async function wordPieceTokenizer(checkpoint: string): Promise<Tokenizer> {
  const library = await import('@huggingface/tokenizers');
  const json = readJson(checkpoint, 'tokenizer.json');
  const tokenizer = new library.Tokenizer({ ...json, added_tokens: [] }, {});
  return {
    first: json.model.vocab['[CLS]'],
    separator: json.model.vocab['[SEP]'],
    encode: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
  };
}

/** DeBERTa tells near distances apart exactly, and far ones on a logarithmic scale. */
function bucketOf(distance: number, { buckets, maxDistance }: Config): number {
  const near = buckets / 2;
  if (Math.abs(distance) <= near) return buckets + distance;
  const far = Math.ceil((Math.log(Math.abs(distance) / near) / Math.log((maxDistance - 1) / near)) * (near - 1)) + near;
  return Math.max(0, Math.min(2 * buckets - 1, buckets + Math.sign(distance) * far));
}

function relativePositions(length: number, config: Config): Record<string, ort.Tensor> {
  const buckets = Int32Array.from({ length: 2 * length - 1 }, (_, i) => bucketOf(i - length + 1, config));
  const low = buckets[0] as number;
  const span = (buckets.at(-1) as number) + 1 - low;
  const area = length * length;
  const [byQuery, byKey] = [new Int32Array(config.heads * area), new Int32Array(config.heads * area)];
  for (let query = 0; query < length; query++) {
    for (let key = 0; key < length; key++) {
      const bucket = (buckets[query - key + length - 1] as number) - low;
      byQuery[query * length + key] = query * span + bucket;
      byKey[query * length + key] = key * span + bucket;
    }
  }
  const forEachHead = (places: Int32Array) => {
    for (let head = 1; head < config.heads; head++) places.copyWithin(head * area, 0, area);
    return new ort.Tensor(places, [config.heads, length, length]);
  };
  const window = new ort.Tensor(BigInt64Array.from([low, low + span], BigInt));
  return { window, byQuery: forEachHead(byQuery), byKey: forEachHead(byKey) };
}

/** How much each token counts in an average. The vocabulary is in order of frequency, and rare tokens say more. */
function sharesOf(ids: number[]): ort.Tensor {
  const rarities = ids.map((id) => Math.min(5, Math.max(0.05, Math.log(id / 60))));
  const total = rarities.reduce((a, b) => a + b, 0);
  return new ort.Tensor(Float32Array.from(rarities, (rarity) => rarity / total));
}

/** The graph's outputs. BERT gives the logits alone. */
export type Outputs = Record<'logits' | 'summary' | 'alignment', Float32Array>;

export interface ModelInfo {
  family: Config['family'];
  labels: string[];
  /** Tells checkpoints apart, whatever name or folder they were loaded by. */
  fingerprint: string;
}

export interface Pair {
  first: string;
  second: string;
  /** Whether a pair that is too long loses the end of its longer text. Otherwise it has no outputs. */
  truncate?: boolean;
}

export function openSession(graph: string) {
  return ort.InferenceSession.create(join(graph, 'graph.onnx'), {
    intraOpNumThreads: 1,
    graphOptimizationLevel: 'disabled',
    enableMemPattern: false,
    logSeverityLevel: 4,
  });
}

/** Loads a compiled checkpoint. It computes on the calling thread alone, so nothing spins while it is idle. */
export async function loadClassifier({ checkpoint, graph }: { checkpoint: string; graph: string }) {
  const config = readConfig(checkpoint);
  const { family, width, maxTokens } = config;
  const weights = new Safetensors(join(checkpoint, 'model.safetensors'));
  const tokenizer =
    family === 'bert' ? await wordPieceTokenizer(checkpoint) : unigramTokenizer(readJson(graph, 'vocabulary.json'));
  const session = await openSession(graph);
  const row = (table: string, id: number) => weights.read(`${family}.embeddings.${table}.weight`, id * width, width);

  // Word embeddings are half of the checkpoint, and a pair needs a few hundred rows: they stay on disk.
  function embed(ids: number[], secondStart: number): ort.Tensor {
    const values = new Float32Array(ids.length * width);
    for (const [at, id] of ids.entries()) {
      const word = row('word_embeddings', id);
      if (family === 'bert') {
        const [place, type] = [row('position_embeddings', at), row('token_type_embeddings', Number(at >= secondStart))];
        for (let i = 0; i < width; i++) (word[i] as number) += (place[i] as number) + (type[i] as number);
      }
      values.set(word, at * width);
    }
    return new ort.Tensor(values, [ids.length, width]);
  }

  async function classify(pair: Pair): Promise<Outputs | null> {
    const [first, second] = [tokenizer.encode(pair.first), tokenizer.encode(pair.second)];
    if (second.length === 0 && family === 'deberta') second.push(...tokenizer.encode('.'));
    const room = maxTokens - 3;
    if (first.length + second.length > room && !pair.truncate) return null;
    while (first.length + second.length > room) (first.length > second.length ? first : second).pop();
    const ids = [tokenizer.first, ...first, tokenizer.separator, ...second, tokenizer.separator];
    const secondStart = first.length + 2;
    const outputs = await session.run({
      embeddings: embed(ids, secondStart),
      ...(family === 'deberta' && {
        ...relativePositions(ids.length, config),
        shares: sharesOf(second),
        second: new ort.Tensor(BigInt64Array.of(BigInt(secondStart))),
      }),
    });
    return Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data])) as Outputs;
  }

  const fingerprint = createHash('sha256').update(weights.read('classifier.weight')).digest('hex').slice(0, 16);
  const info: ModelInfo = { family, labels: config.labels, fingerprint };
  return { info, tokenizer, classify };
}
