import { fromSuperscript } from './plain-text.js';

/** A pattern for the words that announce a source, in the commonest languages. */
export const SOURCE_WORD =
  '(?:sources?|references?|refs?|citations?|footnotes?|endnotes?|bibliography|works cited|links?|urls?|quellen?|literatur|' +
  'fuentes?|referencias|références|fonti|fontes?|referências|bronnen|источники?|参考文献|参考资料|参考|出典|来源|출처)';

/** What opens an entry. The first group is a definition's label, the second one in brackets, the rest other forms. */
export const LABEL =
  /^\s*(?:[-•*] )?(?:\[([^[\]\n]{1,100})\]:|\[(\^[^\s\]]{1,40}|(?:[a-z]{1,9}[ :]?)?\d{1,6})\][.)]?|[(【［](\d{1,6})[)】］]:?|(?:source|ref|reference) (\d{1,6})[:.]|(\d{1,6})(?:[.):](?!\d)|\t| [-–—] | (?=http))|([⁰¹²³⁴-⁹]{1,4}))\s*/i;

/** One spelling for `1`, `^1`, `Source 1` and `doc1`. */
export function labelKey(label: string): string {
  const key = fromSuperscript(label).trim().toLowerCase().replace(/\s+/g, ' ');
  return key.replace(/^\^?(?:(?:source|src|ref|reference|doc|document|web|cite|citation|s)[ :_]{0,2})?0*(?=\d+$)/, '');
}
