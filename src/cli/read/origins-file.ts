import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { type AllowedOrigin, decodeText } from '../../sources/index.js';

const originsSchema = z.array(
  z.strictObject({
    origin: z.string(),
    headers: z.record(z.string(), z.string()).optional(),
    caFile: z.string().optional(),
    proxy: z.string().optional(),
  }),
);

/** Fills in `${NAME}` from the environment, so that the file need hold no secret. */
function expand(value: string): string {
  return value.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    if (!process.env[name]) throw new Error(`The environment variable ${name} is not set.`);
    return process.env[name];
  });
}

export async function readOriginsFile(path: string): Promise<AllowedOrigin[]> {
  try {
    const origins = originsSchema.parse(JSON.parse(decodeText(await readFile(path))));
    return await Promise.all(
      origins.map(async ({ origin, headers = {}, caFile, proxy }) => ({
        origin,
        headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, expand(value)])),
        ca: caFile && decodeText(await readFile(resolve(dirname(path), caFile))),
        proxy: proxy && expand(proxy),
      })),
    );
  } catch (error) {
    // The parser's own message quotes the file, which may hold a credential.
    const syntax =
      error instanceof SyntaxError && `It is not valid JSON${/ at position \d+/.exec(error.message) ?? ''}.`;
    const fault = syntax || (error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error));
    throw new CitewireError('invalid_option', `Cannot use the origins in ${path}. ${fault}`);
  }
}
