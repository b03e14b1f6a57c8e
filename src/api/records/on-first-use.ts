// The root export must load quickly for those who only verify, so these load their code when they are called.
import type * as records from './index.js';

const load = () => import('./index.js');

/** Audits a bundle, or its text, offline. A bundle that fails is a result: only what is no bundle throws. */
export const audit: typeof records.audit = async (...call) => (await load()).audit(...call);

/** The bundle of an answer at hand, with no database. */
export const exportBundle: typeof records.exportBundle = async (...call) => (await load()).exportBundle(...call);

/** Compares a bundle with its sources as they are now. Nothing is stored. */
export const recheck: typeof records.recheck = async (...call) => (await load()).recheck(...call);

/** Opens the record of every signed answer in a database. */
export const openRecords: typeof records.openRecords = async (...call) => (await load()).openRecords(...call);
