import type { Attributes, OfficePackage, Visitor } from './office-package.ts';
import {
  addRow,
  type Cell,
  fillMerged,
  maxColumns,
  type Sheet,
  type SheetOptions,
  type SheetRow,
} from './sheet.ts';

const countOf = (attribute?: string) => Math.max(1, Number(attribute ?? 1) || 1);

/** Adds each paragraph to `found` as it ends. One inside another, as in a text box, comes first. */
function paragraphCollector(found: string[]): Required<Visitor> {
  const unfinished: string[] = [];
  const isParagraph = (name: string) => name === 'p' || name === 'h';
  const text = (more: string) => {
    if (unfinished.length > 0) unfinished.push(unfinished.pop() + more);
  };
  return {
    skip: ['annotation', 'tracked-changes', 'binary-data', 'shapes', 'content-validations'],
    open(name, attributes) {
      if (isParagraph(name)) unfinished.push('');
      else if (name === 's') text(' '.repeat(Math.min(countOf(attributes['text:c']), 10_000)));
      else if (name === 'tab') text('\t');
      else if (name === 'line-break') text('\n');
    },
    text,
    close(name) {
      if (isParagraph(name)) found.push(unfinished.pop() ?? '');
    },
  };
}

export function openDocumentParagraphs(document: OfficePackage): string[] {
  const paragraphs: string[] = [];
  document.visit('content.xml', paragraphCollector(paragraphs));
  return paragraphs;
}

function cellOf(text: string, attributes: Attributes): Cell {
  if (attributes['calcext:value-type'] === 'error') return { text, flaw: 'error' };
  const day = attributes['office:date-value']?.slice(0, 10);
  if (day) return { text, day };
  const isNumber = ['float', 'currency'].includes(attributes['office:value-type'] ?? '');
  return { text, number: isNumber ? Number(attributes['office:value']) : undefined };
}

export function openDocumentSheets(book: OfficePackage, options: SheetOptions): Sheet[] {
  const sheets: Sheet[] = [];
  const paragraphs: string[] = [];
  const collector = paragraphCollector(paragraphs);
  const hiddenStyles = new Set<string | undefined>();
  const last: Record<string, Attributes | undefined> = {};
  let rows: SheetRow[] = [];
  let merges: Parameters<typeof fillMerged>[1] = [];
  let cells: SheetRow['cells'] = [];
  let [number, column] = [1, 0];

  function endCell(attributes: Attributes, isCovered: boolean): void {
    const text = paragraphs.splice(0).join('\n');
    const end = Math.min(column + countOf(attributes['table:number-columns-repeated']), maxColumns);
    const height = countOf(attributes['table:number-rows-spanned']);
    if (height > 1) merges.push({ column, top: number, bottom: number + height - 1 });
    if (text !== '' && !isCovered) for (let at = column; at < end; at++) cells[at] = cellOf(text, attributes);
    column = end;
  }

  function endRow(attributes: Attributes): void {
    const end = number + countOf(attributes['table:number-rows-repeated']);
    const hidden = (attributes['table:visibility'] ?? 'visible') !== 'visible';
    for (; cells.length > 0 && number < end; number++) addRow(rows, { number, hidden, cells }, options);
    [number, column, cells] = [end, 0, []];
  }

  function endSheet({ 'table:name': name = '', 'table:style-name': style }: Attributes): void {
    const own = rows;
    fillMerged(own, merges);
    sheets.push({ name, hidden: hiddenStyles.has(style), rows: () => own });
    [rows, merges, number] = [[], [], 1];
  }

  book.visit('content.xml', {
    ...collector,
    open(name, attributes) {
      last[name] = attributes;
      if (attributes['table:display'] === 'false') hiddenStyles.add(last.style?.['style:name']);
      collector.open(name, attributes);
    },
    close(name) {
      collector.close(name);
      if (name.endsWith('table-cell')) endCell(last[name] ?? {}, name !== 'table-cell');
      else if (name === 'table-row') endRow(last[name] ?? {});
      else if (name === 'table') endSheet(last[name] ?? {});
    },
  });
  return sheets;
}
