import { writeFileSync } from 'node:fs';
import { publishedSchemas } from './published-schemas.js';

for (const [name, schema] of Object.entries(publishedSchemas)) {
  writeFileSync(`schema/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`);
}
