import { writeFileSync } from 'node:fs';
import { envelopeJsonSchema } from '../src/contract/envelope.js';

writeFileSync('schema/envelope-1.0.json', `${JSON.stringify(envelopeJsonSchema(), null, 2)}\n`);
