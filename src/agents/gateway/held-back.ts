import type { Part } from '@a2a-js/sdk';
import { dataOf, dataPart } from '../../api/a2a.js';
import { isCitewireData, looksLikeEnvelope } from '../../contract/recognise.js';
import { holdsEnvelope } from '../../custody/envelopes-in.js';

const isCustodial = (value: unknown) => looksLikeEnvelope(value) || isCitewireData(value);

export const hasCitations = (data: unknown[]) => data.some((value) => isCitewireData(value) || holdsEnvelope(value));

/** Envelopes and their evidence are held back. The hop attaches them again once it has checked them. */
export function bare<T extends { parts: Part[] }>(holder: T): T {
  const parts = holder.parts.flatMap((part) => {
    const values = dataOf([part]);
    return values.some(isCustodial) ? values.filter((value) => !isCustodial(value)).map(dataPart) : part;
  });
  return { ...holder, parts };
}
