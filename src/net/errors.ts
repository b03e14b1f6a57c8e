export type HttpErrorCode =
  'invalid_option' | 'invalid_url' | 'address_refused' | 'timeout' | 'too_large' | 'too_many_redirects' | 'network';

/** A request that got no usable response. Its message never holds a credential. An HTTP status is not one of these. */
export class HttpError extends Error {
  override readonly name = 'HttpError';

  constructor(
    readonly code: HttpErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
