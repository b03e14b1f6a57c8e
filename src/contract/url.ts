/** Parameters that count visits and never choose content. `ref` and `source` sometimes do, so they stay. */
const TRACKING =
  /^(?:utm_\w+|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|igshid|mc_cid|mc_eid|_hsenc|_hsmi)(?:=|$)/i;

/** A fragment that a single-page application routes on, and so names other content. */
const ROUTE = /^#[!/]/;

/** What two URLs share when they name the same source. For comparing only: a cited URL is never rewritten. */
export function sourceKey(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed) return url.trim();
  // Each setter parses the URL again.
  if (!/[?#]/.test(url)) return parsed.href;
  if (!ROUTE.test(parsed.hash)) parsed.hash = '';
  parsed.search = parsed.search
    .slice(1)
    .split('&')
    .filter((parameter) => !TRACKING.test(parameter))
    .join('&');
  return parsed.href;
}

/** Whether a URL names a source by its own address or by one that led to it. */
export function isAt({ url, aliases = [] }: { url: string; aliases?: string[] }, cited: string): boolean {
  return [url, ...aliases].map(sourceKey).includes(sourceKey(cited));
}

/** The host name without `www.`, or undefined for a URL that has none. */
export function hostOf(url: string): string | undefined {
  return URL.parse(url)?.hostname.replace(/^www\./, '') || undefined;
}

/** The last segment of a URL's path, which stands in for a missing title. */
export function fileNameOf(url: string): string {
  const name = URL.parse(url)?.pathname.split('/').findLast(Boolean);
  // A query string's decoder reads a stray % without throwing.
  return (name && new URLSearchParams(`n=${name.replace(/[+&]/g, encodeURIComponent)}`).get('n')?.trim()) || url;
}
