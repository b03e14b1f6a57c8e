import type { Store, TaskRow } from '../../store/index.js';
import { decodeEvent, type LogEvent, updateJson } from '../engine/events.js';
import { TaskView } from '../engine/task-view.js';
import type { Version } from '../protocol/admit.js';
import { responseFromWire } from '../protocol/codec.js';

export interface Notification {
  /** The number of the event that it tells of. */
  seq: number;
  type: string;
  body: string;
}

async function* eventsAfter(store: Store, { id, seq: last }: TaskRow, after: number) {
  for (let seq = after; seq < last;) {
    const lines = (await store.eventsAfter(id, seq)).slice(0, last - seq);
    if (lines.length === 0) return;
    for (const line of lines) yield { seq: ++seq, event: decodeEvent(line) };
  }
}

const givesState = ({ kind }: LogEvent) => kind === 'status' || kind === 'reply';
const whole = (view: TaskView) => (view.reply ? `{"message":${view.reply}}` : `{"task":${view.json()}}`);

/** What a stream would have given: from the start of a log, the Task or Message, and then each update. */
async function* updates(store: Store, row: TaskRow, after: number): AsyncGenerator<Notification> {
  let opening = after === 0 ? new TaskView(row) : undefined;
  for await (const { seq, event } of eventsAfter(store, row, after)) {
    opening?.apply(event);
    const body = opening ? givesState(event) && whole(opening) : updateJson(row, event);
    if (!body) continue;
    opening = undefined;
    yield { seq, type: 'application/a2a+json', body };
  }
}

/** Version 0.3 sends the whole Task. That is done at each status, since doing it at each chunk would be quadratic. */
async function* snapshots(store: Store, row: TaskRow, after: number): AsyncGenerator<Notification> {
  const { V03PushNotificationSerializer } = await import('@a2a-js/sdk/compat/v0_3/server');
  const view = new TaskView(row);
  for await (const { seq, event } of eventsAfter(store, row, after)) {
    if (!givesState(event)) continue;
    for await (const earlier of eventsAfter(store, { ...row, seq }, view.seq)) view.apply(earlier.event);
    const response = responseFromWire(JSON.parse(whole(view)));
    const { body, contentType } = new V03PushNotificationSerializer().serialize(response);
    yield { seq, type: contentType, body };
  }
}

/** The notifications for a task's events after number `after`, as far as `row` goes. */
export function notifications(store: Store, row: TaskRow, after: number, version: Version) {
  return (version === '0.3' ? snapshots : updates)(store, row, after);
}
