// Hosts the conformance agent on the database given, and prints its address.
import { randomUUID } from 'node:crypto';
import { startHost } from '../../dist/host/index.js';
import { pushNotifications } from '../../dist/host/push/index.js';
import agent from './agent.mjs';

// The kit registers webhooks at example.com. With no name resolving, deliveries reach only its receiver on loopback.
const push = pushNotifications({ secrets: [randomUUID()], allowLoopback: true, resolveHost: async () => [] });
const { url } = await startHost({ agents: [agent], db: process.argv[2], port: 0, features: [push] });
console.log(url);
