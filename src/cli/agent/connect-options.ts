import { CitewireError } from '../../contract/errors.js';
import type { ConnectOptions } from '../../host/index.js';
import type { CredentialFlags } from '../credential-options.js';

const read = async (file: string) => (await import('../read-input.js')).readInput(file);

/** The options of `connect` for the parsed flags. By default the secrets come from the environment. */
export async function connectOptions(
  flags: CredentialFlags,
  { apiKey, token }: { apiKey?: string | undefined; token?: string | undefined } = {
    apiKey: process.env.CITEWIRE_API_KEY,
    token: process.env.CITEWIRE_TOKEN,
  },
): Promise<ConnectOptions> {
  const { tokenFile, trustKeys, agentOrigin } = flags;
  if (!flags.cert !== !flags.key)
    throw new CitewireError('invalid_option', 'A client certificate needs both cert and key.');
  const notOrigin = agentOrigin?.find((origin) => !URL.parse(origin)?.host);
  if (notOrigin !== undefined) {
    throw new CitewireError('invalid_option', `${notOrigin} is not an origin such as https://agents.example.com.`);
  }
  const [ca, cert, key] = await Promise.all([flags.ca, flags.cert, flags.key].map((file) => file && read(file)));
  const { CITEWIRE_MQTT_URL: url, CITEWIRE_MQTT_USERNAME: username, CITEWIRE_MQTT_PASSWORD: password } = process.env;
  return {
    ...(url && { mqtt: { url, username, password, name: process.env.CITEWIRE_MQTT_NAME } }),
    apiKey,
    token: tokenFile ? () => read(tokenFile) : token,
    tls: { ca, cert, key },
    trustedKeys: trustKeys && (await Promise.all(trustKeys.map(read))),
    allowOrigins: agentOrigin,
  };
}
