import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What the graph and its inputs need from a checkpoint's config.json. */
export interface Config {
  family: 'bert' | 'deberta' | 'roberta';
  layers: number;
  heads: number;
  width: number;
  epsilon: number;
  maxTokens: number;
  /** DeBERTa: relative positions fall into this many buckets on each side, reaching as far as `maxDistance`. */
  buckets: number;
  maxDistance: number;
  /** In the order of the logits, in lower case. */
  labels: string[];
}

/** Attention costs the square of the length, and these models were trained on no more. */
const MAX_TOKENS = 512;

export function readConfig(checkpoint: string): Config {
  const json = JSON.parse(readFileSync(join(checkpoint, 'config.json'), 'utf8'));
  const isV3 =
    json.model_type === 'deberta-v2' &&
    json.relative_attention &&
    json.share_att_key &&
    json.position_buckets > 0 &&
    json.position_biased_input === false &&
    json.norm_rel_ebd === 'layer_norm' &&
    /^(?=.*c2p)(?=.*p2c)/.test(String(json.pos_att_type)) &&
    !json.type_vocab_size &&
    !json.conv_kernel_size;
  const isReader = json.architectures?.[0] === 'RobertaForQuestionAnswering';
  if (!(isV3 || isReader || json.model_type === 'bert') || json.hidden_act !== 'gelu') {
    throw new Error(`its architecture (${json.model_type}) is not DeBERTa-v3 or BERT`);
  }
  return {
    family: isV3 ? 'deberta' : isReader ? 'roberta' : 'bert',
    layers: json.num_hidden_layers,
    heads: json.num_attention_heads,
    width: json.hidden_size,
    epsilon: json.layer_norm_eps,
    maxTokens: Math.min(MAX_TOKENS, json.max_position_embeddings),
    buckets: json.position_buckets,
    maxDistance: json.max_relative_positions > 0 ? json.max_relative_positions : json.max_position_embeddings,
    labels: Object.values<string>(json.id2label ?? {}).map((label) => label.toLowerCase()),
  };
}
