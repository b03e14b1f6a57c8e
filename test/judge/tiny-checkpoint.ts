const WIDTH = 64;
const LETTERS = [...'▁abcdefghijklmnopqrstuvwxyz.'];

function safetensors(shapes: Record<string, number[]>): Buffer {
  const header = {};
  let offset = 0;
  for (const [name, shape] of Object.entries(shapes)) {
    const size = shape.reduce((a, b) => a * b, 4);
    header[name] = { dtype: 'F32', shape, data_offsets: [offset, offset + size] };
    offset += size;
  }
  const json = Buffer.from(JSON.stringify(header));
  const values = new Float32Array(offset / 4).map((_, i) => Math.sin(i * i) / 4);
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, Buffer.from(values.buffer)]);
}

/** The files of a DeBERTa-v3 with two narrow layers and meaningless weights. */
export function tinyCheckpoint(config = {}): Record<string, Buffer> {
  const special = ['[PAD]', '[CLS]', '[SEP]', '[UNK]'];
  const layer = (name, ...shape) => ({ [`${name}.weight`]: shape, [`${name}.bias`]: [shape[0]] });
  const linears = [
    'attention.self.query_proj',
    'attention.self.key_proj',
    'attention.self.value_proj',
    'attention.output.dense',
    'intermediate.dense',
    'output.dense',
  ];
  const shapes = Object.assign(
    { 'deberta.embeddings.word_embeddings.weight': [32, WIDTH], 'deberta.encoder.rel_embeddings.weight': [32, WIDTH] },
    layer('deberta.embeddings.LayerNorm', WIDTH),
    layer('deberta.encoder.LayerNorm', WIDTH),
    layer('pooler.dense', WIDTH, WIDTH),
    layer('classifier', 3, WIDTH),
    ...[0, 1].flatMap((index) => [
      ...linears.map((name) => layer(`deberta.encoder.layer.${index}.${name}`, WIDTH, WIDTH)),
      ...['attention.output', 'output'].map((name) => layer(`deberta.encoder.layer.${index}.${name}.LayerNorm`, WIDTH)),
    ]),
  );
  const json = (value) => Buffer.from(JSON.stringify(value));
  return {
    'model.safetensors': safetensors(shapes),
    'tokenizer.json': json({
      added_tokens: special.map((content, id) => ({ content, id })),
      model: { type: 'Unigram', unk_id: 3, vocab: [...special, ...LETTERS].map((piece) => [piece, -1]) },
    }),
    'config.json': json({
      model_type: 'deberta-v2',
      hidden_act: 'gelu',
      hidden_size: WIDTH,
      num_hidden_layers: 2,
      num_attention_heads: 2,
      layer_norm_eps: 1e-7,
      max_position_embeddings: 512,
      position_buckets: 16,
      relative_attention: true,
      share_att_key: true,
      position_biased_input: false,
      norm_rel_ebd: 'layer_norm',
      pos_att_type: ['p2c', 'c2p'],
      id2label: { 0: 'contradiction', 1: 'neutral', 2: 'entailment' },
      ...config,
    }),
  };
}
