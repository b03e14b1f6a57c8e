export const DAY = 86_400_000;

/** The first instant of an ISO 8601 date or timestamp. One with no zone is read as UTC, the same on every machine. */
export function instantOf(date: string): number {
  return Date.parse(/T[\d:.]+$/.test(date) ? `${date}Z` : date);
}

/** The last day that a date may mean: a bare year or month runs to its end. */
export function lastDayOf(date: string): number {
  const [year = 0, month = 12] = date.split('-').map(Number);
  return date.length <= 7 ? Date.UTC(year, month, 0) : instantOf(date);
}
