// Usage: client.mjs URL BINDING MESSAGE_JSON. Sends, streams and gets with the official JavaScript SDK, and prints the tasks.
import { SendMessageRequest, Task } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';

const [url, binding, json] = process.argv.slice(2);
const transports = [new JsonRpcTransportFactory(), new RestTransportFactory(), new GrpcTransportFactory()];
const factory = new ClientFactory({ transports: transports.filter(({ protocolName }) => protocolName === binding) });
const client = await factory.createFromUrl(url);
const request = () => SendMessageRequest.fromJSON({ message: { ...JSON.parse(json), messageId: crypto.randomUUID() } });

const sent = await client.sendMessage(request());
let id;
for await (const { payload } of client.sendMessageStream(request())) id ??= payload.value.id;
console.log(JSON.stringify([sent, await client.getTask({ id })].map(Task.toJSON)));
