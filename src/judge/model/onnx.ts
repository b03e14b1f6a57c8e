import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

// Field numbers and enum values are those of onnx.proto.
export const FLOAT = 1;
const UINT8 = 2;
const INT8 = 3;
export const INT32 = 6;
export const INT64 = 7;

type Values = Float32Array | Uint8Array | Int8Array | BigInt64Array;
type Attribute = number | number[] | { float: number };
type Field = [number: number, value: number | string | Uint8Array];

function message(...fields: Field[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === 'number') writer.tag(number, WireType.Varint).int64(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(typeof value === 'string' ? Buffer.from(value) : value);
  }
  return writer.finish();
}

const repeated = (number: number, values: Field[1][]) => values.map((value): Field => [number, value]);

function attribute([name, value]: [string, Attribute]): Uint8Array {
  if (typeof value === 'number') return message([1, name], [3, value], [20, 2]);
  if (Array.isArray(value)) return message([1, name], ...repeated(8, value), [20, 7]);
  const writer = new BinaryWriter().raw(message([1, name], [20, 1]));
  return writer.tag(2, WireType.Bit32).float(value.float).finish();
}

function typeOf(values: Values): number {
  if (values instanceof Float32Array) return FLOAT;
  return values instanceof Uint8Array ? UINT8 : values instanceof Int8Array ? INT8 : INT64;
}

const valueInfo = (name: string, type: number) => message([1, name], [2, message([1, message([1, type])])]);

/** Where a large tensor's bytes were put, beside the graph's file. */
export type Store = (bytes: Uint8Array) => { location: string; offset: number };

/** Writes an ONNX graph. Each method returns the name of the value that it adds. */
export class Graph {
  readonly #fields: Field[] = [[2, 'encoder']];
  #names = 0;

  constructor(private readonly store?: Store) {}

  input(name: string, type: number): string {
    this.#fields.push([11, valueInfo(name, type)]);
    return name;
  }

  output(name: string, value: string): void {
    this.#fields.push([1, message([1, value], [2, name], [4, 'Identity'])], [12, valueInfo(name, FLOAT)]);
  }

  constant(values: Values, shape = [values.length]): string {
    const name = `c${this.#names++}`;
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const stored = bytes.length > 65536 && this.store?.(bytes);
    const entries = Object.entries({ ...stored, length: bytes.length }).map(([k, v]) => message([1, k], [2, `${v}`]));
    const data: Field[] = stored ? [...repeated(13, entries), [14, 1]] : [[9, bytes]];
    this.#fields.push([5, message(...repeated(1, shape), [2, typeOf(values)], [8, name], ...data)]);
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  scalar(value: number): string {
    return this.constant(Float32Array.of(value), []);
  }

  /** `type` is an operator's name, after `com.microsoft.` for one of ONNX Runtime's own. */
  op(type: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    const name = `v${this.#names++}`;
    const dot = type.lastIndexOf('.');
    const node = message(
      ...repeated(1, inputs),
      [2, name],
      [4, type.slice(dot + 1)],
      ...repeated(5, Object.entries(attributes).map(attribute)),
      [7, type.slice(0, Math.max(0, dot))],
    );
    this.#fields.push([1, node]);
    return name;
  }

  encode(): Uint8Array {
    const opsets = [message([2, 17]), message([1, 'com.microsoft'], [2, 1])];
    return message([1, 8], [7, message(...this.#fields)], ...repeated(8, opsets));
  }
}
