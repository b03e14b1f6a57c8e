import { existsSync, readdirSync } from 'node:fs';

// `npm run bench -- NAME ARGUMENT…` runs bench/NAME/main.ts with the arguments that follow the name.
const names = readdirSync(import.meta.dirname).filter((name) => existsSync(`${import.meta.dirname}/${name}/main.ts`));
const [name = ''] = process.argv.splice(2, 1);
if (names.includes(name)) {
  await import(`./${name}/main.js`);
} else {
  console.error(`Name a benchmark: ${names.join(', ')}.`);
  process.exitCode = 2;
}
