import { sourceKey } from '../../contract/url.js';
import { namesOf } from '../../custody/source-names.js';
import type { Sql, Store } from '../../store/index.js';
import { everyLog, everyRecord, receiptsOn, recordsInBatches } from '../../store/records/reads.js';
import type { Owner } from '../../store/records/schema.js';
import { append } from '../../verify/multimap.js';
import { mayBePathOf, mentions, mentionsPath, tasksNamedIn, tasksReferredToIn } from './mentions.js';
import { type Body, bodyOf, sourceDigest, sourceNamesIn } from './stored.js';

/** Where some content is kept. */
export interface Holders {
  /** The tasks whose logs hold it. */
  logs: Set<string>;
  /** The receipts of the records that hold it. */
  records: Set<string>;
  /** Those logs' and records' tasks. */
  tasks: Set<string>;
  /** The keys of the sources that caches must forget. */
  sources: Set<string>;
}

const keysOfCaptures = ({ record, withheld }: Body) =>
  [...record.captures, ...withheld].map(({ capture }) => namesOf(capture).map(sourceKey));

/** For each source that a record cites or has captured, the keys of its addresses. */
function sourcesIn(body: Body): string[][] {
  const names = sourceNamesIn(body);
  const cited = body.record.report.claims.flatMap(({ sources }) => sources);
  return [...keysOfCaptures(body), ...cited.map((source) => names.keysOf(source))];
}

/** A task, and every task that was handed its content: with its receipts, or by following on from it. */
export async function holdersOfTask(sql: Sql, id: string, owner: Partial<Owner>): Promise<Holders> {
  const receivers = new Map<string, string[]>();
  const logs = new Set<string>();
  const records = new Map<string, { receipt: string; sources: string[] }[]>();
  const tasks = new Set<string>();
  const follow = (taskId: string, body: string) => {
    if (taskId === id) tasks.add(id);
    for (const sender of new Set([...tasksNamedIn(body), ...tasksReferredToIn(body)]))
      append(receivers, sender, taskId);
  };
  for await (const row of everyRecord(sql, owner)) {
    follow(row.taskId, row.body);
    if (row.messageId === id || row.receipt === id) tasks.add(row.taskId);
    append(records, row.taskId, { receipt: row.receipt, sources: [...new Set(keysOfCaptures(bodyOf(row)).flat())] });
  }
  for await (const { taskId, body } of everyLog(sql, owner)) {
    follow(taskId, body);
    logs.add(taskId);
  }
  // The task may have been another installation's, which handed work to this one.
  for (const receiver of receivers.get(id) ?? []) tasks.add(receiver);
  for (const task of tasks) for (const receiver of receivers.get(task) ?? []) tasks.add(receiver);
  const held = [...tasks].flatMap((task) => records.get(task) ?? []);
  return {
    logs: new Set([...tasks].filter((task) => logs.has(task))),
    records: new Set(held.map(({ receipt }) => receipt)),
    tasks,
    sources: new Set(held.flatMap(({ sources }) => sources)),
  };
}

/** So many later tasks of one conversation are named. */
const MOST_LATER = 1000;

/** The other tasks that came later in the conversations of some. Their agent could read those, and nothing tells if it did. */
export async function laterInContext(store: Store, ids: ReadonlySet<string>): Promise<string[]> {
  const later = new Set<string>();
  for (const task of await store.tasksOfAnyScope([...ids])) {
    const others = await store.list(task, { contextId: task.contextId, since: task.statusAt }, MOST_LATER);
    for (const { id } of others) if (!ids.has(id)) later.add(id);
  }
  return [...later];
}

/** The keys of all the addresses that the records know a source under. */
async function addressesOf(sql: Sql, url: string, owner: Partial<Owner>): Promise<Set<string>> {
  const key = sourceKey(url);
  const keys = new Set([key]);
  const receipts = await receiptsOn(sql, sourceDigest(url), owner, Number.MAX_SAFE_INTEGER);
  for await (const rows of recordsInBatches(sql, receipts)) {
    for (const names of rows.map(bodyOf).flatMap(sourcesIn)) {
      if (names.includes(key)) for (const name of names) keys.add(name);
    }
  }
  return keys;
}

/** Every task whose log or record names a source, with all that is kept of it: its free text may repeat the source's. */
export async function holdersOfSource(sql: Sql, url: string, owner: Partial<Owner>): Promise<Holders> {
  const sources = await addressesOf(sql, url, owner);
  const isFile = [...sources].some((key) => key.startsWith('file:'));
  const citesPath = (body: string) => isFile && mentionsPath(body, sources);
  const [logs, records] = [new Set<string>(), new Set<string>()];
  const receipts = new Map<string, string[]>();
  const tasks = new Set<string>();
  for await (const row of everyRecord(sql, owner)) {
    append(receipts, row.taskId, row.receipt);
    // A record tells which file a path led to, so another of the same name is spared.
    const mayBeIt = () => sourcesIn(bodyOf(row)).some((names) => names.some((name) => mayBePathOf(name, sources)));
    if (!mentions(row.body, sources) && !(citesPath(row.body) && mayBeIt())) continue;
    records.add(row.receipt);
    tasks.add(row.taskId);
  }
  for await (const { taskId, body } of everyLog(sql, owner)) {
    if (tasks.has(taskId) || mentions(body, sources) || (!receipts.has(taskId) && citesPath(body))) logs.add(taskId);
  }
  for (const taskId of logs) for (const receipt of receipts.get(taskId) ?? []) records.add(receipt);
  return { logs, records, tasks: new Set([...tasks, ...logs]), sources };
}
