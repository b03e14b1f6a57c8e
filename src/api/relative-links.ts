import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Submission } from '../contract/claim.js';

/** Has a link that is relative to the answer's own file looked up there. It must still lie inside the operator's sources. */
export function resolveRelativeLinks({ claims, answerClaims = [] }: Submission, file: string): void {
  const base = pathToFileURL(file);
  const addresses = new Map<string, string | undefined>();
  const addressOf = (link: string) => {
    // A link that starts with two slashes names another machine.
    const url = URL.canParse(link) || /^\s*[\\/]{2}/.test(link) ? null : URL.parse(link, base.href);
    return url && url.pathname !== base.pathname && existsSync(url) ? url.href : undefined;
  };
  for (const claim of [...claims, ...answerClaims]) {
    for (const citation of 'citations' in claim ? claim.citations : []) {
      if (!addresses.has(citation.url)) addresses.set(citation.url, addressOf(citation.url));
      const address = addresses.get(citation.url);
      if (address) citation.address = address;
    }
  }
}
