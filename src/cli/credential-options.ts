import type { Command } from 'commander';
import { repeatable } from './io.js';

/** The flags of `addCredentialOptions`, as Commander parses them. */
export interface CredentialFlags {
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
  tokenFile?: string | undefined;
  trustKeys?: string[] | undefined;
  agentOrigin?: string[] | undefined;
}

/** Adds the flags for calling another agent. No secret is a flag, since other users can see a command line. */
export function addCredentialOptions(command: Command): Command {
  return command
    .option('--token-file <file>', 'a file with a bearer token, read for each call')
    .option('--ca <file>', "the authority of the agent's certificate, in PEM")
    .option('--cert <file>', 'a client certificate, in PEM')
    .option('--key <file>', "the client certificate's private key")
    .option('--trust-keys <file>', 'accept only a card signed by one of these public keys; repeatable', repeatable)
    .option(
      '--agent-origin <origin>',
      'another origin that the card may lead to, with credentials; repeatable',
      repeatable,
    )
    .addHelpText('after', '\nAn API key is read from CITEWIRE_API_KEY, and a bearer token from CITEWIRE_TOKEN.');
}
