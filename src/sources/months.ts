/** Earlier languages win where two spell different months alike and the page's own language does not decide. */
const LANGUAGES =
  'en de de-AT fr es pt it nl pl ru uk tr id sv da nb fi cs sk hu ro el bg hr bs sr sr-Latn sl ca lt lv et ar ar-SY ar-DZ ar-MA he hi bn hy ka az sq mk ms sw fil';

const fold = (word: string) =>
  word
    .toLowerCase()
    .normalize('NFD')
    .replace(/\p{M}|\.$/gu, '');

const tables = new Map<string, Map<string, number>>();

/** The month names of a language, long and short, alone and as inflected beside a day. */
function monthsOf(language: string): Map<string, number> {
  let table = tables.get(language);
  if (table) return table;
  table = new Map(language === 'en' ? [['sept', 9]] : language === 'de' ? [['mrz', 3]] : []);
  for (const month of ['long', 'short'] as const) {
    for (const day of [undefined, 'numeric'] as const) {
      const format = new Intl.DateTimeFormat(language, { month, day, calendar: 'gregory', timeZone: 'UTC' });
      for (let number = 1; number <= 12; number++) {
        const name = format.formatToParts(Date.UTC(2001, number - 1, 15)).find((part) => part.type === 'month');
        if (name) table.set(fold(name.value.replace(/^(?:de |d’)/, '')), number);
      }
    }
  }
  tables.set(language, table);
  return table;
}

const known = LANGUAGES.split(' ');

/** The month, from 1, that a word names. `language` is that of the document, such as `hr` or `en-GB`. */
export function monthNumber(word: string, language = ''): number | undefined {
  const name = fold(word);
  const own = language.slice(0, 2).toLowerCase();
  for (const candidate of known.includes(own) ? [own, ...known] : known) {
    const number = monthsOf(candidate).get(name);
    if (number) return number;
  }
  return undefined;
}
