export const shellQuoted = (value: string): string => `'${value.replaceAll("'", `'\\''`)}'`;

export const shellLine = (words: string[]): string =>
  words.map((word) => (/^[\w./:-]+$/.test(word) ? word : shellQuoted(word))).join(' ');
