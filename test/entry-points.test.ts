import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { envelopeId } from '../src/api/core.js';
import { envelope, SOURCES } from './mill.js';

/** The packages and built-in modules that importing an entry point loads. */
function loadedBy(entry) {
  const script = `import { writeSync } from 'node:fs';
    import { registerHooks } from 'node:module';
    registerHooks({
      resolve(specifier, context, next) {
        const resolved = next(specifier, context);
        writeSync(1, resolved.url + '\\n');
        return resolved;
      },
    });
    await import('${entry}');`;
  const urls = execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  return [...new Set(urls.match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+|^node:.+/gm))];
}

test('the root loads no server, database, parser or model runtime', () => {
  const loaded = loadedBy('citewire');
  expect(loaded).toContain('zod');
  expect(
    loaded.filter((name) =>
      /fastify|grpc|sqlite|kysely|^pg|onnx|undici|pdfium|mammoth|htmlparser|a2a|modelcontext|^ai$|node:http/.test(name),
    ),
  ).toEqual([]);
});

test('the core bundles for a browser, and verifies with nothing of Node', async () => {
  const { outputFiles } = await build({
    entryPoints: ['dist/api/core.js'],
    bundle: true,
    platform: 'browser',
    globalName: 'core',
    write: false,
  });
  const web = {
    TextEncoder,
    TextDecoder,
    URL,
    URLSearchParams,
    performance,
    setTimeout,
    atob,
    input: JSON.stringify([envelope(), SOURCES[0]]),
  };
  const { report } = await runInNewContext(
    `${outputFiles[0].text}
    const [envelope, source] = JSON.parse(input);
    const resolver = { resolve: async () => ({ status: 'found', captures: [core.createCapture(source)], live: false }) };
    core.checkSubmission({ claims: [{ envelope }] }, { resolver, judge: null });`,
    web,
  );
  expect(report.claims[0]).toMatchObject({ verdict: 'quoted', envelope: envelopeId(envelope()) });
});

test('every entry point of the package loads', () => {
  const entries = Object.entries(JSON.parse(readFileSync('package.json', 'utf8')).exports).filter(([, file]) =>
    file.endsWith('.js'),
  );
  for (const [path] of entries) expect(loadedBy(`citewire${path.slice(1)}`)).toBeInstanceOf(Array);
});
