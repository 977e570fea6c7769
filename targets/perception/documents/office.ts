import { OfficePackage } from './office-package.ts';
import { openDocumentParagraphs, openDocumentSheets } from './open-document.ts';
import type { Sheet, SheetOptions } from './sheet.ts';
import { xlsxSheets } from './xlsx.ts';

export type OfficeDocument = { sheets: Sheet[] } | { paragraphs: string[] };

/** Reads a zip file as ODF or OOXML. Gives nothing for any other zip file, and throws for a damaged one. */
export function readOffice(bytes: Uint8Array, options: SheetOptions): OfficeDocument | undefined {
  const office = new OfficePackage(bytes);
  if (office.has('xl/workbook.xml')) return { sheets: xlsxSheets(office, options) };
  if (office.has('content.xml')) {
    return Buffer.from(office.bytesOf('mimetype')).includes('spreadsheet')
      ? { sheets: openDocumentSheets(office, options) }
      : { paragraphs: openDocumentParagraphs(office) };
  }
  const parts = office.parts
    .filter((part) => /^(word\/document|ppt\/slides\/slide)\d*\.xml$/.test(part))
    .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return parts.length > 0 ? { paragraphs: parts.flatMap((part) => paragraphsOf(office, part)) } : undefined;
}

const marks: Record<string, string | undefined> = { tab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };

function paragraphsOf(document: OfficePackage, part: string): string[] {
  const paragraphs: string[] = [];
  let [current, inText] = ['', false];
  document.visit(part, {
    // Paragraph properties hold tab stops, and a fallback repeats its text box.
    skip: ['pPr', 'Fallback', 'del', 'moveFrom'],
    open(name) {
      inText = name === 't';
      current += marks[name] ?? '';
    },
    text(text) {
      if (inText) current += text;
    },
    close(name) {
      inText = false;
      if (name !== 'p') return;
      paragraphs.push(current);
      current = '';
    },
  });
  return paragraphs;
}
