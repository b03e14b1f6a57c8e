const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

function isoOf(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : undefined;
}

/** A date as a spreadsheet rewrites it, in ISO 8601. One that reads two ways, as 01/02/2026 does, gives undefined. */
export function isoDate(written: string): string | undefined {
  const text = written.normalize('NFKC');
  if (/^(?:19|20)\d\d(?:-\d\d(?:-\d\d(?:[T ]\d\d:.*)?)?)?$/.test(text)) return text.replace(' ', 'T');
  const [a = 0, b = 0, c = 0] = text.match(/\d+/g)?.map(Number) ?? [];
  if (/^\d{4}[/.-]\d\d?[/.-]\d\d?$/.test(text)) return isoOf(a, b, c);
  if (/^\d\d?\.\d\d?\.\d{4}$/.test(text)) return isoOf(c, b, a);
  if (/^\d\d?[/-]\d\d?[/-]\d{4}$/.test(text)) {
    const readings = new Set([isoOf(c, a, b), isoOf(c, b, a)].filter(Boolean));
    return readings.size === 1 ? Array.from(readings)[0] : undefined;
  }
  const named = /^(?:\d\d?[ -]([a-z]{3})[a-z]*\.?|([a-z]{3})[a-z]*\.? \d\d?),?[ -]\d{4}$/i.exec(text);
  return named ? isoOf(b, MONTHS.indexOf(`${named[1] ?? named[2]}`.toLowerCase()) + 1, a) : undefined;
}
