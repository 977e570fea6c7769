export const resultColumns = ['outcome', 'reason', 'run_id'];

export const isResultsHeader = (header: string[]): boolean =>
  resultColumns.every((name) => header.includes(name));

const startsFormula = /^'*(\s*[-+=@＝＋－＠]|[\t\r\n])/;
const signedNumber = /^[-+][\d.,]+$/;

/** A spreadsheet program that opens a CSV file takes a cell that starts with an apostrophe for text. */
export const guarded = (text: string): string =>
  startsFormula.test(text) && !signedNumber.test(text) ? `'${text}` : text;

/** So that a results file can be given as the rows of another batch. */
export const unguarded = (text: string): string =>
  text.startsWith("'") && startsFormula.test(text) ? text.slice(1) : text;
