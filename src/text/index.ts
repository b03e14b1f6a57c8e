export { plainText } from './markup.js';
export { findQuote, locateQuote, type QuoteLocation } from './quote.js';
export { regionsAt } from './regions.js';
export { sameWords } from './same-words.js';
export { sentencesAround, splitSentences } from './sentences.js';
