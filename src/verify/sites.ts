import type { Capture } from '../contract/capture.js';
import type { SourceType } from '../contract/source-type.js';
import { hostOf } from '../contract/url.js';
import type { Policy } from './policy.js';

/** Whether a URL is on a site or its subdomains, or under a URL prefix that ends at a path segment. */
export function isUnder(url: string, site: string): boolean {
  if (!site.includes('/')) {
    const [host, name] = [hostOf(url), site.toLowerCase().replace(/^www\./, '')];
    return host === name || (host?.endsWith(`.${name}`) ?? false);
  }
  const [href, prefix] = [URL.parse(url)?.href ?? url, URL.parse(site)?.href ?? site];
  return href.startsWith(prefix) && (prefix.endsWith('/') || /^(?:[/?#]|$)/.test(href.slice(prefix.length)));
}

/** The type that the operator or the retrieving tool gave a source, if either did. The longest setting wins. */
export function knownSourceType(capture: Capture, policy?: Pick<Policy, 'source_types'>): SourceType | undefined {
  // No setting for a site makes a tool's summary of it the site's own words.
  if (capture.source_type === 'model-generated' || capture.url.startsWith('a2a:')) return 'model-generated';
  const settings = policy?.source_types ?? {};
  const [site] = Object.keys(settings)
    .filter((key) => !key.startsWith('tool:') && isUnder(capture.url, key))
    .sort((a, b) => b.length - a.length);
  const byTool = capture.call && settings[`tool:${capture.call.tool}`];
  if (byTool === 'model-generated') return byTool;
  return (site === undefined ? undefined : settings[site]) ?? byTool ?? capture.source_type;
}
