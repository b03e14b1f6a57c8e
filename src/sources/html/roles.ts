import type { Attributes } from './events.js';

export type Outside = 'hidden' | 'navigation' | 'comment';

const names = (list: string) => new Set(list.split(' '));

export const BLOCKS = names(
  'address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer ' +
    'form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table tr ul',
);
/** Their content is never text that a reader sees. */
export const UNSEEN = names(
  'script style title svg iframe select textarea datalist noembed annotation annotation-xml rp',
);

const STRUCK_OR_INERT = names('template del s strike');
const NAVIGATION_ROLES = names('navigation menu menubar contentinfo search');
const HIDING_STYLE =
  /display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?:px|pt|em|%)?\s*(?:[;!]|$)|(?:left|text-indent)\s*:\s*-\d{4}/i;
const HIDING_CLASS = /(?:^|\s)(?:hidden|d-none|sr-only|visually-?hidden|screen-reader-text)(?:\s|$)/;
const SHOWN_WHEN_WIDE = /\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)/;
const COMMENTS =
  /(?:^|\s)(?:comments?(?:[-_]{0,2}(?:list|area|section|body|content|text|thread|container|wrapper|\d+))?|(?:user|reader)[-_]comments?|disqus_thread|kommentare?|commentaires|comentarios)(?:\s|$)/i;
const NAVIGATION =
  /(?:^|\s)(?:(?:main|site|top|primary)[-_]?)?(?:nav|navbar|navigation|menu|breadcrumbs?|footer|related[-_](?:posts|articles)|cookie[-_]?(?:banner|notice|consent|bar))(?:\s|$)/i;
const ANY_ROLE_NAME = /hidden|d-none|sr-only|screen-r|omment|omentar|disqus|nav|menu|breadc|footer|related|cookie/i;

/** Why an element is not the publisher's visible text, if it is not. `label` is its class and id. */
export function outsideReason(
  name: string,
  attributes: Attributes,
  label: string,
  inArticle: boolean,
): Outside | undefined {
  // Scripts reveal a whole page that starts hidden.
  if (name === 'body' || name === 'html') return undefined;
  const { hidden, style, role, itemprop } = attributes;
  if ((hidden !== undefined && hidden !== 'until-found') || STRUCK_OR_INERT.has(name)) return 'hidden';
  if (style && HIDING_STYLE.test(style)) return 'hidden';
  if (name === 'nav' || (role && NAVIGATION_ROLES.has(role))) return 'navigation';
  if (!inArticle && (name === 'footer' || name === 'aside')) return 'navigation';
  if (itemprop === 'comment') return 'comment';
  if (!label || !ANY_ROLE_NAME.test(label)) return undefined;
  if (HIDING_CLASS.test(label) && !SHOWN_WHEN_WIDE.test(label)) return 'hidden';
  // Highlighted code calls its comments `comment` too.
  if (!BLOCKS.has(name)) return undefined;
  if (COMMENTS.test(label)) return 'comment';
  return NAVIGATION.test(label) ? 'navigation' : undefined;
}
