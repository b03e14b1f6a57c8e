import { closeSync, openSync, readSync } from 'node:fs';

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** The format's own limit. */
const MAX_HEADER = 100_000_000;

let halves: Float32Array | undefined;

function halfValue(_: unknown, bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size = exponent === 0 ? fraction / 16384 : exponent === 31 ? Number.NaN : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -size : size;
}

/** Reads tensors, or single rows of them, from a safetensors file as 32-bit floats. */
export class Safetensors {
  readonly #file: number;
  readonly #entries: Record<string, Entry>;
  readonly #dataStart: number;

  constructor(path: string) {
    this.#file = openSync(path, 'r');
    const length = Number(new DataView(this.#bytes(0, 8)).getBigUint64(0, true));
    if (length > MAX_HEADER) throw new Error('model.safetensors is not a safetensors file');
    this.#entries = JSON.parse(Buffer.from(this.#bytes(8, length)).toString());
    this.#dataStart = 8 + length;
  }

  shape(name: string): number[] {
    return this.#entry(name).shape;
  }

  /** The whole tensor, or `count` values from the one at `first`. */
  read(name: string, first = 0, count = this.shape(name).reduce((a, b) => a * b, 1)): Float32Array {
    const { dtype, data_offsets } = this.#entry(name);
    const width = dtype === 'F32' ? 4 : 2;
    const start = data_offsets[0] + first * width;
    if (start + count * width > data_offsets[1]) throw new Error(`${name} is smaller than the model's other files say`);
    const bytes = this.#bytes(this.#dataStart + start, count * width);
    if (dtype === 'F32') return new Float32Array(bytes);
    const words = new Uint16Array(bytes);
    if (dtype === 'BF16') return new Float32Array(Uint32Array.from(words, (bits) => bits << 16).buffer);
    if (dtype !== 'F16') throw new Error(`${name} holds ${dtype} values; F32, F16 and BF16 are read`);
    halves ??= new Float32Array(65536).map(halfValue);
    const values = new Float32Array(count);
    for (let i = 0; i < count; i++) values[i] = halves[words[i] as number] as number;
    return values;
  }

  close(): void {
    closeSync(this.#file);
  }

  #entry(name: string): Entry {
    const entry = this.#entries[name];
    if (!entry) throw new Error(`model.safetensors has no tensor ${name}`);
    return entry;
  }

  #bytes(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length);
    if (readSync(this.#file, bytes, 0, length, position) < length) throw new Error('model.safetensors is cut off');
    return bytes.buffer;
  }
}
