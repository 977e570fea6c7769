import { format, isDateFormat, isPercentFormat } from 'numfmt';
import type { OfficePackage } from './office-package.ts';
import type { Cell, SheetOptions } from './sheet.ts';

export type ShowNumber = (stored: string) => Cell;

const regionalDate = '[$-F800]';
const regionalDateTime = '[$-F800] h:mm';
const daysFrom1900To1904 = 1462;

/** The formats that a workbook names by number alone (ECMA-376 part 1, 18.8.30). */
const builtInFormats: Record<string, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: regionalDate,
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: regionalDateTime,
  37: '#,##0 ;(#,##0)',
  38: '#,##0 ;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
};

const isEastAsianDate = (id: number) => (id >= 27 && id <= 36) || (id >= 50 && id <= 58);

/** One function for each cell style, in the order that cells number them. */
export function numberStyles(book: OfficePackage, options: SheetOptions, from1904: boolean): ShowNumber[] {
  const formats = { ...builtInFormats };
  const ids: string[] = [];
  book.visit('xl/styles.xml', {
    skip: ['cellStyleXfs', 'dxfs'],
    open(name, { numFmtId = '0', formatCode = 'General' }) {
      if (name === 'numFmt') formats[numFmtId] = formatCode;
      if (name === 'xf') ids.push(numFmtId);
    },
  });
  return (ids.length > 0 ? ids : ['0']).map((id) =>
    styleOf(formats[id] ?? (isEastAsianDate(Number(id)) ? regionalDate : 'General'), options, from1904),
  );
}

function styleOf(code: string, { dateFormat, locale }: SheetOptions, from1904: boolean): ShowNumber {
  const show = (pattern: string, value: number) => format(pattern, value, { locale, nbsp: false }).trim();
  if (/^(general|@|)$/i.test(code)) return showInFull(show('0.0', 0).charAt(1));
  const isRegional = /^\[\$-(F800|x-sysdate)\]/i.test(code);
  const pattern = isRegional
    ? (dateFormat ?? 'yyyy-mm-dd') + (code === regionalDateTime ? ' h:mm' : '')
    : code;
  if (isDateFormat(pattern)) {
    const offset = from1904 && /[dy]/i.test(pattern) ? daysFrom1900To1904 : 0;
    const flaw = isRegional && !dateFormat ? 'regional date' : undefined;
    const dayOf = (serial: number) => (/[dy]/i.test(pattern) ? format('yyyy-mm-dd', serial) : undefined);
    return (stored) => ({
      text: show(pattern, Number(stored) + offset),
      day: dayOf(Number(stored) + offset),
      flaw,
    });
  }
  const isPlain = !isPercentFormat(pattern);
  return (stored) => {
    const number = Number(stored);
    return { text: show(pattern, number), number: isPlain ? number : undefined, flaw: roundingOf(number) };
  };
}

// A spreadsheet keeps 15 digits of a number and turns the rest into zeros.
const roundingOf = (number: number) => (Math.abs(number) >= 1e15 ? 'rounded' : undefined);

const plainDigits = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 15 });

/** The General format would show a long id as 1.23457E+11. This is what the formula bar shows. */
const showInFull = (decimalMark: string) => (stored: string) => {
  const number = Number(stored);
  if (/^-?(\d{1,15}|\d{15}0*[1-9]\d*)$/.test(stored)) return { text: stored, number };
  return {
    text: plainDigits.format(number).replace('.', decimalMark),
    number,
    flaw: roundingOf(number),
  } as const;
};
