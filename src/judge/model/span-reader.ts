import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import ort from 'onnxruntime-node';
import { type ModelInfo, type Outputs, openSession, type Pair } from './classifier.js';
import { readConfig } from './config.js';
import { Safetensors } from './safetensors.js';

/** RoBERTa's `<s>` and `</s>`. Its positions count from 2. */
const [FIRST, SEPARATOR, FIRST_POSITION] = [0, 2, 2];
const LONGEST_QUESTION = 64;
const LONGEST_ANSWER = 30;
/** The score of a line that did not fit, or has no words. */
const UNREAD = -30;

/** The best score of a span among the tokens `from` to `to`. `logits` holds a start and an end for each token. */
function bestSpan(logits: Float32Array, from: number, to: number): number {
  let best = Number.NEGATIVE_INFINITY;
  for (let start = from; start < to; start++) {
    for (let end = start; end < Math.min(to, start + LONGEST_ANSWER); end++) {
      best = Math.max(best, (logits[2 * start] as number) + (logits[2 * end + 1] as number));
    }
  }
  return best;
}

/**
 * Loads a RoBERTa model that marks the answer to `first` in `second`. It gives one logit for each line of `second`:
 * how much better the line's best span is than no answer at all.
 */
export async function loadSpanReader({ checkpoint, graph }: { checkpoint: string; graph: string }) {
  const { family, width, maxTokens } = readConfig(checkpoint);
  const weights = new Safetensors(join(checkpoint, 'model.safetensors'));
  const json = JSON.parse(readFileSync(join(checkpoint, 'tokenizer.json'), 'utf8'));
  const tokenizer = new Tokenizer({ ...json, added_tokens: [] }, {});
  const encode = (text: string) => tokenizer.encode(text, { add_special_tokens: false }).ids;
  const session = await openSession(graph);
  const row = (table: string, id: number) => weights.read(`${family}.embeddings.${table}.weight`, id * width, width);
  const type = row('token_type_embeddings', 0);

  async function classify({ first, second }: Pair): Promise<Outputs> {
    const ids = [FIRST, ...encode(first).slice(0, LONGEST_QUESTION), SEPARATOR, SEPARATOR];
    const lines = second.split('\n').map((line, at) => {
      const from = ids.length;
      return [from, ids.push(...encode(at > 0 ? ` ${line}` : line).slice(0, maxTokens - 1 - from))] as const;
    });
    ids.push(SEPARATOR);
    const values = new Float32Array(ids.length * width);
    for (const [at, id] of ids.entries()) {
      const [word, place] = [row('word_embeddings', id), row('position_embeddings', FIRST_POSITION + at)];
      for (let i = 0; i < width; i++) (word[i] as number) += (place[i] as number) + (type[i] as number);
      values.set(word, at * width);
    }
    const logits = (await session.run({ embeddings: new ort.Tensor(values, [ids.length, width]) })).logits
      ?.data as Float32Array;
    const none = bestSpan(logits, 0, 1);
    return {
      logits: Float32Array.from(lines, ([from, to]) => Math.max(UNREAD, bestSpan(logits, from, to) - none)),
    } as Outputs;
  }

  const fingerprint = createHash('sha256').update(weights.read('qa_outputs.weight')).digest('hex').slice(0, 16);
  const info: ModelInfo = { family, labels: [], fingerprint };
  return { info, classify };
}
