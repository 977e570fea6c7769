const shortestQuote = 8;

const unified = (text: string) =>
  text
    .toLowerCase()
    .replace(/[‘’“”"`]/g, "'")
    .replace(/\s+/g, ' ')
    .trim();

export const isQuotedFrom = (quote: string, shown: string): boolean =>
  unified(quote).length >= shortestQuote && unified(shown).includes(unified(quote));
