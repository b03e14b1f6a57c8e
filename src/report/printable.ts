/** Control characters that a terminal would act on, and marks that reorder the text around them. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

/** Makes text from a claim, source or agent safe to write to a terminal. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, '\uFFFD');
}
