import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { Metadata, type StatusObject, status } from '@grpc/grpc-js';
import { BAD_REQUEST_TYPE, failureOf, RETRY_AFTER_SECONDS, RETRY_INFO_TYPE, Refusal } from '../protocol/errors.js';

// The SDK can encode only an ErrorInfo, so google.rpc.Status and its details are written here, by field number.

type Field = [number: number, value: string | number | Uint8Array];

function encode(...fields: Field[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === 'number') writer.tag(number, WireType.Varint).int32(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(typeof value === 'string' ? Buffer.from(value) : value);
  }
  return writer.finish();
}

const pairs = (number: number, entries: [string, string][]) =>
  entries.map(([first, second]): Field => [number, encode([1, first], [2, second])]);

function encodeDetail(detail: { '@type': string; [key: string]: unknown }): Uint8Array {
  if (detail['@type'] === RETRY_INFO_TYPE) return encode([1, encode([1, RETRY_AFTER_SECONDS])]);
  if (detail['@type'] === BAD_REQUEST_TYPE) {
    const violations = detail.fieldViolations as { field: string; description: string }[];
    return encode(
      ...pairs(
        1,
        violations.map(({ field, description }) => [field, description]),
      ),
    );
  }
  return encode(
    [1, String(detail.reason)],
    [2, String(detail.domain)],
    ...pairs(3, Object.entries(detail.metadata ?? {})),
  );
}

export function metadataOf(headers: Record<string, string>): Metadata {
  const metadata = new Metadata();
  for (const [name, value] of Object.entries(headers)) metadata.set(name, value);
  return metadata;
}

export const notBeingRead = () => new Refusal('UNAVAILABLE', 'The stream was not being read. Subscribe again.');

export function grpcStatus(error: unknown): StatusObject {
  const { status: name, message, details, headers } = failureOf(error);
  const anys = details.map((detail): Field => [3, encode([1, detail['@type']], [2, encodeDetail(detail)])]);
  const metadata = metadataOf(headers);
  metadata.set('grpc-status-details-bin', Buffer.from(encode([1, status[name]], [2, message], ...anys)));
  // The message is percent-encoded into a trailer, which half of a surrogate pair cannot be.
  return { code: status[name], details: Buffer.from(message).toString(), metadata };
}
