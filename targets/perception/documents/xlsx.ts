import { posix } from 'node:path';
import type { Attributes, OfficePackage } from './office-package.ts';
import {
  addRow,
  type Cell,
  fillMerged,
  maxColumns,
  type Sheet,
  type SheetOptions,
  type SheetRow,
} from './sheet.ts';
import { numberStyles, type ShowNumber } from './xlsx-numbers.ts';

type Shared = { strings: string[]; styles: ShowNumber[]; from1904: boolean };

const isTrue = (flag?: string) => flag === '1' || flag === 'true';

const unescape = (text: string) =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

export function xlsxSheets(book: OfficePackage, options: SheetOptions): Sheet[] {
  const parts = partsById(book);
  const listed: Attributes[] = [];
  let from1904 = false;
  book.visit('xl/workbook.xml', {
    open(name, attributes) {
      if (name === 'sheet') listed.push(attributes);
      if (name === 'workbookPr') from1904 ||= isTrue(attributes.date1904);
    },
  });
  const shared = { strings: sharedStrings(book), styles: numberStyles(book, options, from1904), from1904 };
  return listed.map((attributes) => {
    const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
    return {
      name: attributes.name ?? '',
      hidden: (attributes.state ?? 'visible') !== 'visible',
      rows: () => rowsOf(book, parts.get(id) ?? '', shared, options),
    };
  });
}

function partsById(book: OfficePackage): Map<string | undefined, string> {
  const parts = new Map<string | undefined, string>();
  book.visit('xl/_rels/workbook.xml.rels', {
    open: (_, { Id, Target = '' }) => void parts.set(Id, posix.resolve('/xl', Target).slice(1)),
  });
  return parts;
}

function sharedStrings(book: OfficePackage): string[] {
  const strings: string[] = [];
  let [current, inText] = ['', false];
  book.visit('xl/sharedStrings.xml', {
    skip: ['rPh'],
    open: (name) => void (inText = name === 't'),
    text(text) {
      if (inText) current += text;
    },
    close(name) {
      inText = false;
      if (name !== 'si') return;
      strings.push(unescape(current));
      current = '';
    },
  });
  return strings;
}

function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = column * 26 + address.charCodeAt(at) - 64;
  return Math.min(column, maxColumns) - 1;
}

function mergeOf(range: string) {
  const [top = 0, bottom = 0] = range.match(/\d+/g)?.map(Number) ?? [];
  return { column: columnOf(range), top, bottom };
}

function rowsOf(book: OfficePackage, part: string, shared: Shared, options: SheetOptions): SheetRow[] {
  const rows: SheetRow[] = [];
  const merges: ReturnType<typeof mergeOf>[] = [];
  let row: SheetRow = { number: 0, hidden: false, cells: [] };
  let cell: Attributes = {};
  let [column, stored, inValue, isFormula] = [-1, '', false, false];
  book.visit(part, {
    skip: ['rPh', 'extLst'],
    open(name, attributes) {
      inValue = name === 'v' || name === 't';
      if (name === 'c') {
        [cell, stored, isFormula] = [attributes, '', false];
        column = attributes.r ? columnOf(attributes.r) : column + 1;
      } else if (name === 'row') {
        row = {
          number: Number(attributes.r ?? row.number + 1),
          hidden: isTrue(attributes.hidden),
          cells: [],
        };
        column = -1;
      } else if (name === 'f') isFormula = true;
      else if (name === 'mergeCell') merges.push(mergeOf(attributes.ref ?? ''));
    },
    text(text) {
      if (inValue) stored += text;
    },
    close(name) {
      inValue = false;
      if (name === 'row') addRow(rows, row, options);
      if (name !== 'c') return;
      if (stored !== '') row.cells[column] = cellOf(stored, cell, shared);
      else if (isFormula && cell.t !== 'str') row.cells[column] = { text: '', flaw: 'uncalculated' };
    },
  });
  fillMerged(rows, merges);
  return rows;
}

function cellOf(stored: string, { t: type = 'n', s: style = '0' }: Attributes, shared: Shared): Cell {
  if (type === 's') return { text: shared.strings[Number(stored)] ?? '' };
  if (type === 'b') return { text: isTrue(stored) ? 'TRUE' : 'FALSE' };
  if (type === 'e') return { text: stored, flaw: 'error' };
  const show = shared.styles[Number(style)];
  if (show && type === 'n') return show(stored);
  if (show && type === 'd') return show(String(serialOf(stored, shared.from1904)));
  return { text: unescape(stored) };
}

function serialOf(iso: string, from1904: boolean): number {
  const epoch = from1904 ? '1904-01-01' : '1899-12-30';
  const dated = /^\d\d:/.test(iso) ? `${epoch}T${iso}` : iso;
  return (Date.parse(dated.replace(/(T[\d:.]+)$/, '$1Z')) - Date.parse(epoch)) / 86_400_000;
}
