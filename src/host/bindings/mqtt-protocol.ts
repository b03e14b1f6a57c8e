// The names that both ends of the MQTT binding use.

export const MQTT_BINDING = 'urn:citewire:bindings:mqtt:v1';
export const TOPICS = '$a2a/v1';
export const SEQ = 'a2a-seq';
export const ACK_REQUESTED = 'a2a-ack-requested';
/** A user property must start with `a2a-`, so these headers travel under other names. */
export const PROPERTY_NAMES: Readonly<Record<string, string>> = {
  authorization: 'a2a-authorization',
  'x-api-key': 'a2a-api-key',
};
