import { call } from './api.js';

interface Said {
  parts?: { text?: string }[];
}

interface Status {
  state: string;
  message?: Said;
}

/** The little of an A2A stream response that shows progress. */
interface Update {
  task?: { id: string; status: Status };
  message?: Said;
  statusUpdate?: { status: Status };
  artifactUpdate?: { artifact: Said };
  error?: { message: string };
}

const STEPS: Record<string, string> = { TASK_STATE_SUBMITTED: 'Received', TASK_STATE_WORKING: 'Working' };

const textOf = (said?: Said) => (said?.parts ?? []).map(({ text }) => text ?? '').join('');

async function* updatesOf(response: Response): AsyncGenerator<Update> {
  if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream'))
    return yield await response.json();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split('\n');
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith('data: ')) yield JSON.parse(line.slice(6));
  }
}

/** Sends a form's text to its agent and shows the progress. Returns the task's id, unless the answer was a message. */
export async function send(form: HTMLFormElement, progress: HTMLElement): Promise<string | undefined> {
  const { agent, streams, task, follows, context } = form.dataset;
  const message = {
    messageId: crypto.randomUUID(),
    role: 'ROLE_USER',
    parts: [{ text: new FormData(form).get('text') }],
    taskId: task,
    contextId: context,
    referenceTaskIds: follows && [follows],
  };
  const [steps, said] = progress.children as unknown as [HTMLElement, HTMLElement];
  const step = (text: string | undefined) => {
    if (text && text !== steps.lastChild?.textContent)
      steps.append(Object.assign(document.createElement('li'), { textContent: text }));
  };
  steps.replaceChildren();
  said.replaceChildren();
  progress.hidden = false;
  step('Sending');

  let taskId: string | undefined;
  const response = await call(`../agents/${agent}/message:${streams === 'true' ? 'stream' : 'send'}`, { message });
  for await (const update of updatesOf(response)) {
    if (update.error) throw new Error(update.error.message);
    taskId ??= update.task?.id;
    const status = (update.task ?? update.statusUpdate)?.status;
    if (status && status.state in STEPS) step(textOf(status.message) || STEPS[status.state]);
    said.append(textOf(update.artifactUpdate?.artifact ?? update.message));
  }
  steps.replaceChildren();
  return taskId;
}
