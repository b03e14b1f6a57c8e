import {
  A2A_ERROR_CODE,
  type A2AError,
  ContentTypeNotSupportedError,
  ExtensionSupportRequiredError,
  isJsonRpcError,
  RequestMalformedError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';

const ABOUT_THE_MESSAGE = [
  RequestMalformedError,
  ContentTypeNotSupportedError,
  ExtensionSupportRequiredError,
  UnsupportedOperationError,
];

/** The SDK calls these malformed too, but they are about the gateway's own call, such as its credentials. */
const ABOUT_THE_CALL: number[] = [
  A2A_ERROR_CODE.PARSE_ERROR,
  A2A_ERROR_CODE.INVALID_REQUEST,
  A2A_ERROR_CODE.METHOD_NOT_FOUND,
];

/** An error of the upstream as the caller would have heard it, if it is the caller's message that was at fault. */
export function refusalOfMessage(error: unknown): A2AError | undefined {
  const Kind = ABOUT_THE_MESSAGE.find((kind) => error instanceof kind);
  if (!Kind || (isJsonRpcError(error) && ABOUT_THE_CALL.includes(error.envelopeCode))) return undefined;
  // Made anew, so that it holds nothing of the upstream's binding.
  return new Kind((error as A2AError).message);
}
