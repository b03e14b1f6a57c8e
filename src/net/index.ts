export {
  createHttpClient,
  type HttpClient,
  type HttpClientOptions,
  type HttpResponse,
  type RequestOptions,
} from './client.js';
export { HttpError, type HttpErrorCode } from './errors.js';
export { type HostResolver, isPublicAddress } from './guard.js';
export { retryAfterMs } from './hosts.js';
export type { AllowedOrigin } from './routes.js';
