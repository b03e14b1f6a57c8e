import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { SourceOptions } from '../sources/index.js';
import { repeatable, stateFolder } from './io.js';

/** The flags of `addSourceOptions`, as Commander parses them. */
export interface SourceFlags {
  sources?: string[];
  offline?: boolean;
  onlySources?: boolean;
  saveSources?: string;
  allowOrigin?: string[];
  origins?: string;
  proxy?: string;
  followOpaque?: boolean;
  fetchTimeout?: number;
  cache?: boolean;
}

function seconds(value: string): number {
  if (Number(value) > 0 && Number(value) <= 3600) return Number(value);
  throw new InvalidArgumentError('Give a number of seconds, up to 3600.');
}

/** Adds the flags that say where sources come from. */
export function addSourceOptions(command: Command): Command {
  return command
    .option(
      '--sources <path>',
      'a folder, a document, or JSON Lines of {url,text} or {url,file} (repeatable)',
      repeatable,
    )
    .option('--offline', 'fetch no sources')
    .option('--only-sources', 'the agent retrieved nothing else, so any other URL is never_retrieved')
    .option('--save-sources <folder>', 'keep what is fetched, for a later --sources')
    .option('--allow-origin <origin>', 'let sources be fetched from a private origin (repeatable)', repeatable)
    .option('--origins <file>', 'JSON list of allowed origins with their headers, CA and proxy')
    .option('--proxy <url>', 'an HTTP proxy for fetching public sources')
    .option('--follow-opaque', "follow providers' opaque redirects")
    .option('--fetch-timeout <seconds>', 'time limit for each request (default: 30)', seconds)
    .option('--no-cache', 'keep no fetched responses on disk');
}

/** The options of `createSourceResolver` for the parsed flags. */
export async function sourceOptions(flags: SourceFlags): Promise<SourceOptions> {
  const origins = flags.origins ? await (await import('./read/origins-file.js')).readOriginsFile(flags.origins) : [];
  return {
    sources: flags.sources,
    offline: flags.offline,
    onlySources: flags.onlySources,
    saveTo: flags.saveSources,
    allowOrigins: [...(flags.allowOrigin ?? []), ...origins],
    proxy: flags.proxy,
    followOpaque: flags.followOpaque,
    timeoutMs: flags.fetchTimeout && flags.fetchTimeout * 1000,
    cacheFolder: flags.cache === false ? undefined : join(stateFolder(), 'cache', 'http'),
  };
}
