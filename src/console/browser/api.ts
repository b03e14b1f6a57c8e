const KEY = `citewire key ${location.pathname}`;

/** The host wants credentials, or other ones. */
export class SignInNeeded extends Error {}

export const keepKey = (key: string): void => sessionStorage.setItem(KEY, key.trim());

/** Calls the host with the caller's key, and throws with the host's own words if it refuses. */
export async function call(path: string, body?: object): Promise<Response> {
  const key = sessionStorage.getItem(KEY);
  const headers: Record<string, string> = { 'a2a-version': '1.0', 'content-type': 'application/json' };
  if (key) headers.authorization = `Bearer ${key}`;
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET',
    headers,
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error('The host cannot be reached.');
  });
  if (response.ok) return response;
  if (response.status === 401) {
    sessionStorage.removeItem(KEY);
    throw new SignInNeeded(key ? 'The host did not accept that key.' : '');
  }
  const refusal = await response.json().catch(() => undefined);
  throw new Error(refusal?.error?.message ?? `The host answered ${response.status}.`);
}
