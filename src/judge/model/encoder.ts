import ort from 'onnxruntime-node';
import type { Config } from './config.js';
import { type Dense, exactDense, type Linear } from './dense.js';
import { FLOAT, Graph, INT32, INT64 } from './onnx.js';
import type { Safetensors } from './safetensors.js';

/**
 * The graph of a BERT or DeBERTa-v3 classifier or a RoBERTa reader, for one pair of texts at a time, so with no padding and no mask.
 * It takes the tokens' `embeddings`; for DeBERTa also the `window` of relative positions that the length can reach,
 * and where each pair of tokens finds its score among them, `byQuery` and `byKey`.
 */
export class Encoder {
  constructor(
    private readonly graph: Graph,
    private readonly weights: Safetensors,
    private readonly config: Config,
    private readonly dense: Dense,
  ) {}

  async build(onLayer: (done: number) => void): Promise<void> {
    const { graph, config } = this;
    const isDeberta = config.family === 'deberta';
    const isReader = config.family === 'roberta';
    if (isDeberta) {
      graph.input('window', INT64);
      graph.input('byQuery', INT32);
      graph.input('byKey', INT32);
    }
    let states = this.#normalise(graph.input('embeddings', FLOAT), `${config.family}.embeddings.LayerNorm`);
    const inputs: string[] = [];
    for (let layer = 0; layer < config.layers; layer++) {
      inputs.push(states);
      states = await this.#layer(
        states,
        `${config.family}.encoder.layer.${layer}`,
        !isReader && layer === config.layers - 1,
      );
      onLayer(layer + 1);
    }
    // A reader scores every token as the start and as the end of an answer.
    if (isReader)
      return void graph.output('logits', exactDense(graph, states, [this.#linear('qa_outputs')])[0] as string);
    const pooler = exactDense(graph, states, [this.#linear(isDeberta ? 'pooler.dense' : 'bert.pooler.dense')]);
    const pooled = graph.op(isDeberta ? 'com.microsoft.Gelu' : 'Tanh', pooler);
    graph.output('logits', exactDense(graph, pooled, [this.#linear('classifier')])[0] as string);
    if (isDeberta) this.#describeSecondText(inputs);
  }

  /** Outputs what the layers hold about the second text's tokens, which shows gaps in support that the logits miss. */
  #describeSecondText(inputs: string[]): void {
    const { graph } = this;
    const start = graph.input('second', INT64);
    const secondOf = (states: string) => graph.op('Slice', [states, start, graph.integers(-1), graph.integers(0)]);
    // For each token, the cosine of its nearest token in the first text: as bare words, and deep in the model.
    const nearest = [0, Math.floor(inputs.length * 0.75)].map((layer) => {
      const unit = graph.op('LpNormalization', [inputs[layer] as string], { axis: 1 });
      const first = graph.op('Slice', [unit, graph.integers(0), start, graph.integers(0)]);
      return graph.op('ReduceMax', [graph.op('Gemm', [secondOf(unit), first], { transB: 1 })], { axes: [1] });
    });
    graph.output(
      'alignment',
      graph.op('MatMul', [graph.input('shares', FLOAT), graph.op('Concat', nearest, { axis: 1 })]),
    );
    // The summary is the tokens' mean state, its spread, and the mean of those tokens that the first text lacks.
    const states = secondOf(inputs.at(-1) as string);
    const meanOf = (value: string) => graph.op('ReduceMean', [value], { axes: [0] });
    const squared = (value: string) => graph.op('Mul', [value, value]);
    const mean = meanOf(states);
    const spread = graph.op('Sqrt', [meanOf(squared(graph.op('Sub', [states, mean])))]);
    const gaps = squared(
      graph.op('Max', [graph.op('Sub', [graph.scalar(1), nearest[0] as string]), graph.scalar(0.01)]),
    );
    const lacking = graph.op('Div', [meanOf(graph.op('Mul', [states, gaps])), meanOf(gaps)]);
    graph.output('summary', graph.op('Concat', [mean, spread, lacking], { axis: 1 }));
  }

  async #layer(input: string, name: string, isLast: boolean): Promise<string> {
    const { graph } = this;
    // The classifier reads the first token alone, so the last layer computes no other.
    const kept = isLast ? this.#slice(input, 0, 1, 0) : input;
    const apply = (value: string, layer: string) => this.dense(graph, value, [this.#linear(`${name}.${layer}.dense`)]);
    const join = (value: string, residual: string, layer: string) =>
      this.#normalise(graph.op('Add', [...apply(value, layer), residual]), `${name}.${layer}.LayerNorm`);
    const attended = join(await this.#attention(input, `${name}.attention.self`, isLast), kept, 'attention.output');
    return join(graph.op('com.microsoft.Gelu', apply(attended, 'intermediate')), attended, 'output');
  }

  async #attention(input: string, name: string, isLast: boolean): Promise<string> {
    const { graph } = this;
    const { family, heads, width } = this.config;
    const suffix = family === 'deberta' ? '_proj' : '';
    const scale = 1 / Math.sqrt((width / heads) * (family === 'deberta' ? 3 : 1));
    const toQuery = this.#linear(`${name}.query${suffix}`, scale);
    const toKey = this.#linear(`${name}.key${suffix}`);
    const [queries, keys, values] = this.dense(graph, input, [toQuery, toKey, this.#linear(`${name}.value${suffix}`)])
      .map((value) => graph.op('Reshape', [value, graph.integers(0, heads, -1)]))
      .map((value) => graph.op('Transpose', [value], { perm: [1, 0, 2] })) as [string, string, string];
    const asking = isLast ? this.#slice(queries, 0, 1, 1) : queries;
    let scores = graph.op('com.microsoft.FusedMatMul', [asking, keys], { transB: 1 });
    if (family === 'deberta') {
      const byQuery = await this.#positionScores(asking, toKey, 'byQuery', isLast);
      const byKey = await this.#positionScores(keys, toQuery, 'byKey', isLast);
      const both = graph.op('Reshape', [graph.op('Add', [byQuery, byKey]), graph.op('Shape', [scores])]);
      scores = graph.op('Add', [scores, both]);
    }
    const mixed = graph.op('MatMul', [graph.op('Softmax', [scores]), values]);
    return graph.op('Reshape', [graph.op('Transpose', [mixed], { perm: [1, 0, 2] }), graph.integers(-1, width)]);
  }

  /** Scores each token against every relative position in the window, then picks the one of each pair of tokens. */
  async #positionScores(tokens: string, projection: Linear, places: string, isLast: boolean): Promise<string> {
    const { graph } = this;
    const { heads, width, buckets } = this.config;
    const table = graph.constant(await this.#projectPositions(projection), [heads, 2 * buckets, width / heads]);
    const bounds = [this.#slice('window', 0, 1, 0), this.#slice('window', 1, 2, 0)];
    const reachable = graph.op('Slice', [table, ...bounds, graph.integers(1)]);
    const scores = graph.op('com.microsoft.FusedMatMul', [tokens, reachable], { transB: 1 });
    const wanted = isLast ? graph.op('Flatten', [this.#slice(places, 0, 1, 1)]) : graph.op('Flatten', [places]);
    return graph.op('GatherElements', [graph.op('Flatten', [scores]), wanted], { axis: 1 });
  }

  /** The relative positions' embeddings through a layer's projection. They never change, so they are computed now. */
  async #projectPositions(projection: Linear): Promise<Float32Array> {
    const { heads, width, buckets } = this.config;
    const graph = new Graph();
    const table = this.weights.read('deberta.encoder.rel_embeddings.weight', 0, 2 * buckets * width);
    const positions = this.#normalise(graph.constant(table, [2 * buckets, width]), 'deberta.encoder.LayerNorm', graph);
    const split = graph.op('Reshape', [...exactDense(graph, positions, [projection]), graph.integers(0, heads, -1)]);
    graph.output('table', graph.op('Transpose', [split], { perm: [1, 0, 2] }));
    const options = { intraOpNumThreads: 1, graphOptimizationLevel: 'disabled' } as const;
    const session = await ort.InferenceSession.create(graph.encode(), options);
    const result = await session.run({});
    await session.release();
    return result.table?.data as Float32Array;
  }

  #slice(value: string, start: number, end: number, axis: number): string {
    return this.graph.op('Slice', [value, ...[start, end, axis].map((bound) => this.graph.integers(bound))]);
  }

  #normalise(input: string, name: string, graph = this.graph): string {
    const terms = ['weight', 'bias'].map((term) => graph.constant(this.weights.read(`${name}.${term}`)));
    return graph.op('LayerNormalization', [input, ...terms], { epsilon: { float: this.config.epsilon } });
  }

  #linear(name: string, scale = 1): Linear {
    const read = (term: string) => {
      const values = this.weights.read(`${name}.${term}`);
      return scale === 1 ? values : values.map((value) => value * scale);
    };
    return { weight: read('weight'), bias: read('bias') };
  }
}
