export interface Unit {
  dimension: string;
  /** A value times `factor`, plus `offset`, is the value in the dimension's base unit. */
  factor: number;
  offset?: number;
}

const metre = '(?:meter|metre)s?';
const litre = '(?:liter|litre)s?';
const square = (names: string, symbol: string) => String.raw`(?:square|sq\.?)[ -](?:${names}|${symbol})|${symbol}[²2]`;
const degrees = (letter: string, name: string) => `[°º] ?${letter}|(?:degrees? )?${name}|degrees? ${letter}`;

/** For each dimension, its spellings with their factors. Where one spelling begins another, the longer comes first. */
const TABLE: Record<string, [spellings: string, factor: number, offset?: number][]> = {
  points: [
    ['percentage[ -]points?|pp|ppts?', 1],
    ['basis[ -]points?|bps?', 0.01],
  ],
  percent: [
    ['%|％|[Pp]er ?[Cc]ent|pct', 1],
    ['‰', 0.1],
  ],
  speed: [
    [`km/h|kmh|kph|(?:kilo${metre}|km) (?:per|an) hour`, 1],
    ['mph|miles (?:per|an) hour', 1.609344],
    [`m/s|${metre} per second`, 3.6],
    ['knots?', 1.852],
  ],
  area: [
    [square(`kilo${metre}`, 'km'), 1e6],
    [square('miles?', 'mi'), 2_589_988.11],
    [square('f[eo]{2}t', 'ft'), 0.09290304],
    [square(metre, 'm'), 1],
    ['hectares?|ha', 1e4],
    ['acres?', 4046.8564],
  ],
  volume: [
    [`cubic ${metre}|m[³3]`, 1000],
    [`milli${litre}|m[lL]`, 0.001],
    [`${litre}|L`, 1],
    ['gallons?', 3.785412],
    ['barrels?|bbl', 158.9873],
  ],
  length: [
    [`kilo${metre}|kms?`, 1000],
    [`centi${metre}|cm`, 0.01],
    [`milli${metre}|mm`, 0.001],
    [`micro${metre}|microns?|[µμ]m`, 1e-6],
    [`nano${metre}|nm`, 1e-9],
    [`${metre}|m`, 1],
    ['nautical miles?', 1852],
    ['miles?|mi', 1609.344],
    ['yards?|yds?', 0.9144],
    ['f[eo]{2}t|ft', 0.3048],
    ['inch(?:es)?', 0.0254],
  ],
  mass: [
    ['kilo(?:gram)?s?|kgs?', 1],
    ['milligrams?|mg', 1e-6],
    ['micrograms?|mcg|[µμ]g', 1e-9],
    ['grams?|g', 0.001],
    ['(?:metric )?ton(?:ne)?s?|t', 1000],
    ['kt', 1e6],
    ['Mt', 1e9],
    ['Gt', 1e12],
    ['lbs?', 0.45359237],
    ['ounces?|oz', 0.028349523],
  ],
  time: [
    ['milliseconds?|ms', 0.001],
    ['seconds?|secs?', 1],
    ['minutes?|mins?', 60],
    ['hours?|hrs?|h', 3600],
    ['days?', 86_400],
    ['weeks?', 604_800],
    ['months?', 2_629_800],
    ['years?|yrs?', 31_557_600],
    ['decades?', 315_576_000],
    ['centuries', 3_155_760_000],
  ],
  temperature: [
    [degrees('C', '(?:[Cc]elsius|[Cc]entigrade)'), 1],
    [degrees('F', '[Ff]ahrenheit'), 5 / 9, -160 / 9],
    ['kelvins?', 1, -273.15],
  ],
  energy: [
    ['kWh|kilowatt[ -]hours?', 1e3],
    ['MWh|megawatt[ -]hours?', 1e6],
    ['GWh|gigawatt[ -]hours?', 1e9],
    ['TWh|terawatt[ -]hours?', 1e12],
    ['Wh', 1],
  ],
  power: [
    ['mW|milliwatts?', 0.001],
    ['kW|kilowatts?', 1e3],
    ['MW|megawatts?', 1e6],
    ['GW|gigawatts?', 1e9],
    ['TW|terawatts?', 1e12],
    ['W|watts?', 1],
    ['hp|horsepower', 745.7],
  ],
  frequency: [
    ['Hz|hertz', 1],
    ['kHz|kilohertz', 1e3],
    ['MHz|megahertz', 1e6],
    ['GHz|gigahertz', 1e9],
  ],
  voltage: [
    ['mV|millivolts?', 0.001],
    ['kV|kilovolts?', 1e3],
    ['V|volts?', 1],
  ],
  bandwidth: [
    ['[kK]bps|[kK]bit/s', 1e3],
    ['Mbps|Mbit/s', 1e6],
    ['Gbps|Gbit/s', 1e9],
  ],
  data: [
    ['[kK]B|kilobytes?', 1e3],
    ['MB|megabytes?', 1e6],
    ['GB|gigabytes?', 1e9],
    ['TB|terabytes?', 1e12],
    ['KiB', 2 ** 10],
    ['MiB', 2 ** 20],
    ['GiB', 2 ** 30],
    ['TiB', 2 ** 40],
    ['bytes?', 1],
    ['bits?', 0.125],
  ],
  concentration: [
    ['ppm|parts per million', 1],
    ['ppb|parts per billion', 0.001],
  ],
  times: [['times|fold|[x×]', 1]],
  dollar: [
    [String.raw`(?:US ?|U\.S\. ?)?\$|USD|(?:US |U\.S\. )?[Dd]ollars?`, 1],
    ['cents?', 0.01],
  ],
  canadianDollar: [[String.raw`CA?\$|CAD|Canadian dollars?`, 1]],
  australianDollar: [[String.raw`AU?\$|AUD|Australian dollars?`, 1]],
  euro: [['€|EUR|[Ee]uros?', 1]],
  sterling: [['£|GBP|pounds?(?: sterling)?', 1]],
  yen: [['¥|JPY|yen', 1]],
  yuan: [['CNY|RMB|yuan', 1]],
  rupee: [[String.raw`₹|INR|Rs\.?|rupees?`, 1]],
  franc: [['CHF|(?:Swiss )?francs?', 1]],
};

const CURRENCIES = new Set(Object.keys(TABLE).slice(Object.keys(TABLE).indexOf('dollar')));
export const isMoney = (unit?: Unit): boolean => CURRENCIES.has(unit?.dimension ?? '');

const ENTRIES = Object.entries(TABLE).flatMap(([dimension, units]) =>
  units.map(([spellings, factor, offset]) => ({ spellings, unit: { dimension, factor, offset } })),
);
const MONEY = ENTRIES.filter(({ unit }) => isMoney(unit) && unit.factor === 1);
const groups = (entries: typeof ENTRIES) => entries.map(({ spellings }) => `(${spellings})`).join('|');
const AFTER = new RegExp(String.raw`^[\s-]?(?:${groups(ENTRIES)})(?:(?<![\p{L}\d])|(?![\p{L}\d]))`, 'u');
const BEFORE = new RegExp(String.raw`(?:(?<!\p{L})|(?=\p{Sc}))(?:${groups(MONEY)}) ?$`, 'u');
const POUND_WEIGHT: Unit = { dimension: 'mass', factor: 0.45359237 };

/** The readings of a unit, and how many characters it takes. */
export interface UnitMatch {
  units: Unit[];
  length: number;
}

function matchOf(match: RegExpExecArray | null, entries: typeof ENTRIES): UnitMatch | undefined {
  const unit = match && entries[match.findIndex((group, index) => index > 0 && group !== undefined) - 1]?.unit;
  if (!match || !unit) return undefined;
  return { units: /pounds?$/.test(match[0]) ? [unit, POUND_WEIGHT] : [unit], length: match[0].length };
}

/** The unit that a text begins with. "14 $5 notes" has none: that sign belongs to the next figure. */
export const unitAtStart = (text: string) =>
  /^\s\p{Sc} ?\d/u.test(text) ? undefined : matchOf(AFTER.exec(text), ENTRIES);

/** The currency that a text ends with. */
export const currencyAtEnd = (text: string) =>
  /(?:\p{Sc}|[A-Z]{3}|Rs\.?) ?$/u.test(text) ? matchOf(BEFORE.exec(text), MONEY) : undefined;
