import {
  ListTaskPushNotificationConfigsResponse,
  ListTasksResponse,
  SendMessageResponse,
  StreamResponse,
  Task,
  TaskPushNotificationConfig,
} from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { Client, credentials, Metadata, status } from '@grpc/grpc-js';
import { CODECS } from '../../../src/host/bindings/codecs.js';
import { MOSQUITTO } from './mosquitto.js';
import { mqtt, webSocket } from './multiplexed.js';
import { defined, listOf, Refused, refusal } from './refused.js';

async function* sse(response, unwrap) {
  let pending = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = text.split('\n');
    lines[0] = pending + lines[0];
    pending = lines.pop();
    for (const line of lines) if (line.startsWith('data: ')) yield unwrap(JSON.parse(line.slice(6)), response);
  }
}

function overHttp(requestOf, resultOf) {
  const unwrap = (body, response) => {
    if (body.error) throw refusal(body.error, response.headers.get('retry-after'));
    return resultOf(body);
  };
  const send = (operation, params, headers, signal) => {
    const { url, ...init } = requestOf(operation, params);
    return fetch(url, { ...init, signal, headers: [['content-type', 'application/json'], ...defined(headers)] });
  };
  return {
    async call(operation, params, headers) {
      const response = await send(operation, params, headers);
      const result = unwrap(await response.json(), response);
      return { result, extensions: listOf(response.headers.get('a2a-extensions')) };
    },
    async stream(operation, params, headers) {
      const controller = new AbortController();
      const response = await send(operation, params, headers, controller.signal);
      if (response.headers.get('content-type') !== 'text/event-stream') unwrap(await response.json(), response);
      const extensions = listOf(response.headers.get('a2a-extensions'));
      return { events: sse(response, unwrap), extensions, close: () => controller.abort() };
    },
    close() {},
  };
}

const REST = {
  SendMessage: 'POST /message:send',
  SendStreamingMessage: 'POST /message:stream',
  GetTask: 'GET /tasks/{id}',
  ListTasks: 'GET /tasks',
  CancelTask: 'POST /tasks/{id}:cancel',
  SubscribeToTask: 'POST /tasks/{id}:subscribe',
  CreateTaskPushNotificationConfig: 'POST /tasks/{taskId}/pushNotificationConfigs',
  GetTaskPushNotificationConfig: 'GET /tasks/{taskId}/pushNotificationConfigs/{id}',
  ListTaskPushNotificationConfigs: 'GET /tasks/{taskId}/pushNotificationConfigs',
  DeleteTaskPushNotificationConfig: 'DELETE /tasks/{taskId}/pushNotificationConfigs/{id}',
  GetExtendedAgentCard: 'GET /extendedAgentCard',
};

function openGrpc({ url, tenant }) {
  const client = new Client(url, credentials.createInsecure(), {
    'grpc.max_receive_message_length': -1,
    'grpc.use_local_subchannel_pool': 1,
    'grpc.enable_http_proxy': 0,
  });
  const responses = {
    SendMessage: SendMessageResponse,
    ListTasks: ListTasksResponse,
    GetTask: Task,
    CancelTask: Task,
    CreateTaskPushNotificationConfig: TaskPushNotificationConfig,
    GetTaskPushNotificationConfig: TaskPushNotificationConfig,
    ListTaskPushNotificationConfigs: ListTaskPushNotificationConfigsResponse,
  };
  const start = (operation, params, headers) => {
    const method = A2AService[operation[0].toLowerCase() + operation.slice(1)];
    const request = CODECS[operation].request.fromJSON({ tenant, ...params });
    for (const part of request.message?.parts ?? []) {
      const isNull = params.message.parts[request.message.parts.indexOf(part)].data === null;
      if (isNull) part.content = { $case: 'data', value: null };
    }
    const metadata = new Metadata();
    for (const [name, value] of defined(headers)) metadata.set(name, value);
    return [method.path, method.requestSerialize, method.responseDeserialize, request, metadata];
  };
  const refused = (error) => {
    const details = error.metadata.get('grpc-status-details-bin')[0]?.toString('latin1') ?? '';
    return new Refused(error.details, {
      code: status[error.code],
      reason: /ErrorInfo.{4,5}?([A-Z_]{5,})/s.exec(details)?.[1],
      field: details.includes('google.rpc.BadRequest') ? error.details.split(':')[0] : undefined,
      retryAfter: error.metadata.get('retry-after')[0] ?? null,
    });
  };
  return {
    call: (...args) =>
      new Promise((resolve, reject) => {
        let extensions = [];
        const done = (error, response) => {
          if (error) return reject(refused(error));
          // Protobuf has no empty fields, and JSON has these always.
          const always = args[0] === 'ListTasks' ? { tasks: [], nextPageToken: '', totalSize: 0 } : {};
          resolve({ result: { ...always, ...responses[args[0]]?.toJSON(response) }, extensions });
        };
        client.makeUnaryRequest(...start(...args), done).on('metadata', (metadata) => {
          extensions = listOf(metadata.get('a2a-extensions')[0]);
        });
      }),
    stream: (...args) =>
      new Promise((resolve, reject) => {
        const call = client.makeServerStreamRequest(...start(...args));
        const ended = new Promise((done) => call.on('status', done));
        // The status tells of errors, also of one that came while nobody was reading.
        call.on('error', () => {});
        void ended.then((end) => reject(refused(end)));
        async function* events() {
          try {
            for await (const event of call) yield StreamResponse.toJSON(event);
          } catch (error) {
            if (error.code === undefined) throw error;
          }
          const end = await ended;
          if (end.code !== status.OK) throw refused(end);
        }
        call.on('metadata', (metadata) =>
          resolve({
            events: events(),
            extensions: listOf(metadata.get('a2a-extensions')[0]),
            close: () => call.cancel(),
          }),
        );
      }),
    close: () => client.close(),
  };
}

/**
 * A bare caller for each binding, which speaks wire JSON and corrects nothing. The behaviour suite runs once for each
 * entry of `bindings`. `open(agentInterface)` gives:
 *
 * - `call(operation, params, headers)`, resolving to `{ result, extensions }`;
 * - `stream(operation, params, headers)`, resolving to `{ events, extensions, close }`.
 *
 * Both reject with a `Refused`. `code` is the binding's own, which `codeOf` gives for a row of the specification's table.
 * `prepare()`, if there is one, gives the `feature` that a host needs, and the `config` that `serve` needs.
 */
export const bindings = [
  {
    name: 'JSONRPC',
    carriesJson: true,
    codeOf: ([jsonRpc]) => jsonRpc,
    open: ({ url }) =>
      overHttp(
        (method, params) => ({ url, method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) }),
        (body) => body.result,
      ),
  },
  {
    name: 'HTTP+JSON',
    carriesJson: true,
    codeOf: ([, http]) => http,
    open: ({ url }) =>
      overHttp(
        (operation, params) => {
          const [method, template] = REST[operation].split(' ');
          const path = template.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(params[name]));
          if (method === 'POST') return { url: url + path, method, body: JSON.stringify(params) };
          const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value !== undefined));
          return { url: `${url}${path}?${query}`, method };
        },
        (body) => body,
      ),
  },
  { name: 'GRPC', carriesJson: false, codeOf: ([, , grpc]) => grpc, open: openGrpc },
  webSocket,
  ...(MOSQUITTO ? [mqtt] : []),
];
