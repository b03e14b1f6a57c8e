import { AgentCard } from '@a2a-js/sdk';
import { isObject } from '../protocol/requests.js';

type Json = Record<string, unknown>;

/** What a2a.proto says of one message's fields. Any field that is not named here is kept as it is. */
interface Shape {
  /** The REQUIRED fields, with their defaults. */
  required?: Json;
  /** The fields that are neither REQUIRED nor `optional`, and so are left out at their default. */
  implicit?: Json;
  /** The fields that hold a message or a list of them. */
  messages?: Record<string, Shape>;
  /** The fields that map names to messages. */
  maps?: Record<string, Shape>;
}

const described = { description: '' };
const requirement: Shape = { implicit: { schemes: {} }, maps: { schemes: { implicit: { list: [] } } } };
const flows: Shape = {
  messages: {
    authorizationCode: {
      required: { authorizationUrl: '', tokenUrl: '', scopes: {} },
      implicit: { refreshUrl: '', pkceRequired: false },
    },
    clientCredentials: { required: { tokenUrl: '', scopes: {} }, implicit: { refreshUrl: '' } },
    implicit: { implicit: { authorizationUrl: '', refreshUrl: '', scopes: {} } },
    password: { implicit: { tokenUrl: '', refreshUrl: '', scopes: {} } },
    deviceCode: { required: { deviceAuthorizationUrl: '', tokenUrl: '', scopes: {} }, implicit: { refreshUrl: '' } },
  },
};
const scheme: Shape = {
  messages: {
    apiKeySecurityScheme: { required: { location: '', name: '' }, implicit: described },
    httpAuthSecurityScheme: { required: { scheme: '' }, implicit: { ...described, bearerFormat: '' } },
    oauth2SecurityScheme: { implicit: { ...described, oauth2MetadataUrl: '' }, messages: { flows } },
    openIdConnectSecurityScheme: { required: { openIdConnectUrl: '' }, implicit: described },
    mtlsSecurityScheme: { implicit: described },
  },
};
const CARD: Shape = {
  required: {
    name: '',
    description: '',
    supportedInterfaces: [],
    version: '',
    capabilities: {},
    defaultInputModes: [],
    defaultOutputModes: [],
    skills: [],
  },
  implicit: { securitySchemes: {}, securityRequirements: [] },
  maps: { securitySchemes: scheme },
  messages: {
    supportedInterfaces: { required: { url: '', protocolBinding: '', protocolVersion: '' }, implicit: { tenant: '' } },
    provider: { required: { url: '', organization: '' } },
    capabilities: {
      implicit: { extensions: [] },
      messages: { extensions: { implicit: { uri: '', description: '', required: false } } },
    },
    securityRequirements: requirement,
    skills: {
      required: { id: '', name: '', description: '', tags: [] },
      implicit: { examples: [], inputModes: [], outputModes: [], securityRequirements: [] },
      messages: { securityRequirements: requirement },
    },
  },
};

const own = <T>(record: Record<string, T> | undefined, key: string) =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

function normalise(value: unknown, shape: Shape, fill: boolean): unknown {
  if (Array.isArray(value)) return value.map((each) => normalise(each, shape, fill));
  if (!isObject(value)) return value;
  const entries = Object.entries({ ...value, ...(fill && { ...shape.required, ...value }) }).flatMap(([key, field]) => {
    const [message, map, unset] = [own(shape.messages, key), own(shape.maps, key), own(shape.implicit, key)];
    if (field === undefined || (unset !== undefined && JSON.stringify(field) === JSON.stringify(unset))) return [];
    if (!map || !isObject(field)) return [[key, message ? normalise(field, message, fill) : field]];
    return [[key, Object.fromEntries(Object.entries(field).map(([name, each]) => [name, normalise(each, map, fill)]))]];
  });
  return Object.fromEntries(entries);
}

/** What section 8.4.1 of the specification signs: the card without its signatures and its default values. */
export function specifiedForm({ signatures: _, ...card }: Json): Json {
  return normalise(card, CARD, false) as Json;
}

/** The same, with the required fields that protobuf's JSON writers drop when they are empty. */
export function completeForm({ signatures: _, ...card }: Json): Json {
  return normalise(card, CARD, true) as Json;
}

function withoutEmpty(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value === '' || value === null ? undefined : value;
  const entries = Object.entries(value)
    .map(([key, each]) => [key, withoutEmpty(each)])
    .filter(([, each]) => each !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
}

/** What the official Python and JavaScript SDKs sign: the fields that they know, less every empty value at any depth. */
export function sdkForm({ signatures: _, ...card }: Json): Json {
  return (withoutEmpty(AgentCard.toJSON(AgentCard.fromJSON(card))) ?? {}) as Json;
}
