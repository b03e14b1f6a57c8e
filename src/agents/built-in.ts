import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadPolicy } from '../api/policy-file.js';
import { stateFolder } from '../api/state-folder.js';
import { createVerifier, type VerifierOptions } from '../api/verifier.js';
import { CitewireError, messageOf } from '../contract/errors.js';
import type { SourceType } from '../contract/source-type.js';
import { type AgentClient, type ConnectOptions, connect, type Host, type HostedAgent } from '../host/index.js';
import { resolveLanguageModel } from '../judge/index.js';
import { cardOrUrl } from './card-or-url.js';
import { RESEARCH_CARD, VERIFIER_CARD, WRITER_CARD } from './cards.js';
import { type ModelOptions, type Models, openModels } from './models.js';
import { type ResearchSettings, researchAgent } from './research/agent.js';
import { type McpSource, openSearchers } from './research/servers.js';
import { SharedCaptures } from './shared-captures.js';
import { verifierAgent } from './verifier.js';
import { writerAgent } from './writer.js';

export interface AgentOptions
  extends Omit<VerifierOptions, 'judge' | 'judgeOptions' | 'trustCarried'>,
    ModelOptions,
    Pick<ResearchSettings, 'onCaptures'> {
  /** Folders, or single files, to search. */
  docs?: string | string[];
  /** MCP servers to search. */
  mcp?: McpSource | McpSource[];
  /** What the documents in `docs` are. Default: what the policy says, else `secondary`. */
  sourceType?: SourceType;
  /** The address of an OpenAI-compatible endpoint that serves `model`. */
  baseUrl?: string;
  /** The most claims in an extractive answer. Default 3. */
  maxClaims?: number;
  /**
   * Another A2A agent to write the answer, in place of the built-in writer: its URL, its card's URL or file, or a
   * registry search such as `https://host/registry/agents?skill=write-cited-answer`. A function gives it for each task.
   */
  writer?: string | ResearchSettings['writer'];
  /** The credentials for `writer`, and the keys that must have signed its card. */
  writerOptions?: ConnectOptions;
  /** Where indexes are kept. Default: `index` in the state folder. */
  indexFolder?: string;
  /** Models that are already loading, in place of `judge`. The agents close them. */
  models?: Models;
}

export interface BuiltInAgents {
  /** Research, writer and verifier, for `startHost`. */
  agents: HostedAgent[];
  /** Tells the research agent where the others are. Its tasks wait for this. */
  connect(host: Pick<Host, 'agentUrl'>): void;
  close(): Promise<void>;
}

/** Connects on first need, and again after a failure. */
function connector(urlOf: () => Promise<string>, options?: ConnectOptions): () => Promise<AgentClient> {
  let client: Promise<AgentClient> | undefined;
  return () => {
    client ??= urlOf()
      .then(async (where) => connect(await cardOrUrl(where), options))
      .catch((cause) => {
        client = undefined;
        throw new CitewireError('agent_failed', `Cannot reach the writer. ${messageOf(cause)}`, { cause });
      });
    return client;
  };
}

async function assemble(options: AgentOptions, models: Models, closers: (() => Promise<void>)[]) {
  const { maxClaims = 3, baseUrl, onProgress, onCaptures, indexFolder = join(stateFolder(), 'index') } = options;
  if (!Number.isInteger(maxClaims) || maxClaims < 1) {
    throw new CitewireError('invalid_option', `The most claims must be a whole number from 1 up, not ${maxClaims}.`);
  }
  if (baseUrl && !options.model) throw new CitewireError('invalid_option', 'A base URL needs a model (--model).');
  const model =
    typeof options.model === 'string' ? await resolveLanguageModel(options.model, { baseUrl }) : options.model;
  const docs = [options.docs ?? []].flat();
  const searchers = await openSearchers({ docs, mcp: [options.mcp ?? []].flat(), indexFolder, onProgress });
  closers.push(...searchers.map((searcher) => () => searcher.close()));
  if (searchers.length > 0) models.warm();

  const policy = await loadPolicy(options.policy);
  const typed = options.sourceType ? docs.map((folder) => [pathToFileURL(folder).href, options.sourceType]) : [];
  const shared = new SharedCaptures();
  const verifier = await createVerifier({
    ...options,
    judge: models.judge,
    policy: { ...policy, source_types: { ...policy.source_types, ...Object.fromEntries(typed) } },
    sources: [shared, ...docs, ...[options.sources ?? []].flat()],
    // Text that comes in a message is the sender's word, whatever else the operator has set.
    trustCarried: false,
  });
  closers.push(() => verifier.close());

  const { promise: host, resolve: connected } = Promise.withResolvers<Pick<Host, 'agentUrl'>>();
  const where = options.writer;
  const writer = connector(
    async () => (typeof where === 'string' ? where : (await host).agentUrl('writer')),
    options.writerOptions,
  );
  const research = researchAgent({
    searchers,
    reranker: models.reranker,
    reader: models.reader,
    verifier,
    shared,
    model,
    maxClaims,
    onCaptures,
    writer: typeof where === 'function' ? where : writer,
  });
  const agents = [
    { name: 'research', card: RESEARCH_CARD, executor: research },
    { name: 'writer', card: WRITER_CARD, executor: writerAgent(verifier) },
    { name: 'verifier', card: VERIFIER_CARD, executor: verifierAgent(verifier) },
  ];
  return { agents: agents.map((agent) => ({ ...agent, rerunnable: true, clientContexts: true })), connect: connected };
}

/** The research, writer and verifier agents. They share one verifier, and the captures that research makes. */
export async function builtInAgents(options: AgentOptions = {}): Promise<BuiltInAgents> {
  const models = options.models ?? openModels(options);
  const closers = [() => models.close()];
  const close = async () => void (await Promise.all(closers.map((each) => each())));
  try {
    return { ...(await assemble(options, models, closers)), close };
  } catch (error) {
    await close();
    throw error;
  }
}
