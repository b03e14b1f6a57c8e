import { sourceKey } from '../../contract/url.js';
import type { Sql } from '../../store/index.js';
import { everyLog, everyRecord, type RecordRow } from '../../store/records/reads.js';
import type { Owner } from '../../store/records/schema.js';
import { append } from '../../verify/multimap.js';
import { bodyOf, namesOf } from './stored.js';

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

const URL_FIELD = /"url":("[^"\\]*(?:\\.[^"\\]*)*")/g;
const URL_IN_TEXT = /\b(?:https?|file):\/\/[^\s"\\<>[\]]{1,4000}/gi;
const TRAILING = /[).,;:!?'*_`”’]$/;
const JWS_PAYLOAD = /eyJ[\w-]{20,200}\.(eyJ[\w-]+)\./g;

/** Whether JSON text names one of the sources, in a field or in prose. */
function mentions(json: string, keys: ReadonlySet<string>): boolean {
  const urls = new Set<string>(Array.from(json.matchAll(URL_FIELD), ([, value]) => JSON.parse(value as string)));
  for (let [url] of json.matchAll(URL_IN_TEXT)) {
    for (let trimmed = 0; urls.add(url) && trimmed < 5 && TRAILING.test(url); trimmed++) url = url.slice(0, -1);
  }
  return [...urls].some((url) => keys.has(sourceKey(url)));
}

/** The tasks that the receipts in JSON text were signed for. */
function tasksNamedIn(json: string): string[] {
  return Array.from(json.matchAll(JWS_PAYLOAD), ([, payload = '']) => {
    try {
      return JSON.parse(Buffer.from(payload, 'base64url').toString()).task_id;
    } catch {
      return undefined;
    }
  }).filter((id) => typeof id === 'string');
}

function capturesOf(row: RecordRow) {
  const { record, withheld } = bodyOf(row);
  return [...record.captures, ...withheld].map(({ capture }) => namesOf(capture).map(sourceKey));
}

/** A task, and every task that was handed its content, which the receipts that came with that content tell. */
export async function holdersOfTask(sql: Sql, id: string, owner: Partial<Owner>): Promise<Holders> {
  const receivers = new Map<string, string[]>();
  const logs = new Set<string>();
  const records = new Map<string, { receipt: string; sources: string[] }[]>();
  const tasks = new Set<string>();
  const follow = (taskId: string, body: string) => {
    if (taskId === id) tasks.add(id);
    for (const sender of new Set(tasksNamedIn(body))) append(receivers, sender, taskId);
  };
  for await (const row of everyRecord(sql, owner)) {
    follow(row.taskId, row.body);
    if (row.messageId === id || row.receipt === id) tasks.add(row.taskId);
    append(records, row.taskId, { receipt: row.receipt, sources: [...new Set(capturesOf(row).flat())] });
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

/** Every log and record that names a source, by any address that it is known under. */
export async function holdersOfSource(sql: Sql, url: string, owner: Partial<Owner>): Promise<Holders> {
  const key = sourceKey(url);
  const holders: Holders = { logs: new Set(), records: new Set(), tasks: new Set(), sources: new Set([key]) };
  for await (const row of everyRecord(sql, owner)) {
    for (const names of capturesOf(row)) if (names.includes(key)) for (const name of names) holders.sources.add(name);
  }
  for await (const { receipt, taskId, body } of everyRecord(sql, owner)) {
    if (!mentions(body, holders.sources)) continue;
    holders.records.add(receipt);
    holders.tasks.add(taskId);
  }
  for await (const { taskId, body } of everyLog(sql, owner)) {
    if (!holders.tasks.has(taskId) && !mentions(body, holders.sources)) continue;
    holders.logs.add(taskId);
    holders.tasks.add(taskId);
  }
  return holders;
}
