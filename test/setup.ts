import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll } from 'vitest';

// Property tests repeat exactly. Set SEED to explore other cases.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

// No test touches the state, or the database, of whoever runs it.
const home = mkdtempSync(join(tmpdir(), 'citewire-home-'));
process.env.CITEWIRE_HOME = home;
delete process.env.CITEWIRE_DB;
afterAll(() => rmSync(home, { recursive: true, force: true }));
