const PLAIN = '0123456789+-−–()';
const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾';

/** Raised figures in their Unicode form, so that 10² never reads as 102. */
export const superscript = (text: string) => text.replace(/[\d+\-−–()]/g, (char) => RAISED.charAt(PLAIN.indexOf(char)));

export const subscript = (text: string) => text.replace(/\d/g, (digit) => '₀₁₂₃₄₅₆₇₈₉'.charAt(Number(digit)));
