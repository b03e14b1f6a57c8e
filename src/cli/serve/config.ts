import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { SOURCE_TYPES } from '../../contract/source-type.js';
import { authSettings, tenantName } from '../../host/auth/settings.js';
import { describeIssues, publicUrlSetting, tlsSettings } from '../../host/config/settings.js';
import { DEFAULT_LIMITS } from '../../host/options.js';
import { configFault, expandEnvironment, readDocument } from './config-file.js';
import { channelsSection } from './features/channels.js';
import { consoleSection } from './features/console.js';
import { operationsSection } from './features/operations.js';
import { recordsSection } from './features/records.js';
import type { Section } from './section.js';

export const SECTIONS = [operationsSection, channelsSection, recordsSection, consoleSection] as Section[];

const text = z.string().min(1);
const list = <T extends z.ZodType>(item: T) => z.preprocess((value) => [value].flat(), z.array(item));

/** The file's schema. Paths in it come out resolved against `folder`. */
function configSchema(folder: string) {
  const path = text.transform((relative) => resolve(folder, relative));
  const pathOrUrl = text.transform((where) => (where.includes('://') ? where : resolve(folder, where)));
  const remote = z
    .strictObject({
      url: pathOrUrl,
      apiKey: text,
      token: text,
      tokenFile: path,
      ca: path,
      cert: path,
      key: path,
      trustKeys: list(path),
      agentOrigin: list(text),
    })
    .partial()
    .required({ url: true });
  const team = z
    .strictObject({
      agent: list(path),
      docs: list(path),
      mcp: list(text),
      sources: list(path),
      sourceType: z.enum(SOURCE_TYPES),
      allowOrigin: list(text),
      origins: path,
      writer: z.preprocess((value) => (typeof value === 'string' ? { url: value } : value), remote),
      policy: path,
      offline: z.boolean(),
      maxClaims: z.int().min(1),
    })
    .partial();
  return z.strictObject({
    ...team.shape,
    ...z
      .object({
        judge: text,
        model: text,
        baseUrl: text,
        host: text,
        port: z.preprocess(
          (value) => (typeof value === 'string' && value ? Number(value) : value),
          z.int().min(0).max(65_535),
        ),
        db: pathOrUrl,
        retentionDays: z.number().positive(),
        limits: z.strictObject(
          Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, z.int().optional()])),
        ),
        publicUrl: publicUrlSetting,
        tls: tlsSettings,
        auth: authSettings,
        cardKeys: list(path),
      })
      .partial().shape,
    tenants: z
      .record(
        tenantName,
        z.preprocess((value) => value ?? {}, team),
      )
      .default({}),
    registry: z
      .strictObject({
        enabled: z.boolean().default(true),
        announce: list(remote.extend({ tenant: tenantName.optional() })).default([]),
      })
      .prefault({}),
    ...(Object.assign({}, ...SECTIONS.map(({ settings }) => settings)) as object),
  });
}

export type Config = z.output<ReturnType<typeof configSchema>> & { path(relative: string): string };
export type TeamConfig = Config['tenants'][string];

/** The configuration, checked whole. Without a file, every setting has its default. */
export async function loadConfig(file: string | undefined): Promise<Config> {
  const folder = dirname(resolve(file ?? 'none'));
  const document = file === undefined ? undefined : await readDocument(file);
  // A file that a failed write left empty must not start a host without its authentication.
  if (document && !document.contents) throw configFault(`${file}`, 'it holds no settings. For the defaults, write {}.');
  let written: unknown;
  try {
    written = document?.toJS() ?? {};
  } catch {
    throw configFault(
      `${file}`,
      'an alias has no anchor, or aliases expand too far. Quote a value that starts with *.',
    );
  }
  const parsed = configSchema(folder).safeParse(expandEnvironment(written, `${file}`));
  if (!parsed.success) throw configFault(`${file}`, describeIssues(parsed.error));
  return { ...parsed.data, path: (relative) => resolve(folder, relative) };
}
