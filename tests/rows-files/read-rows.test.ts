import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import { strToU8, zipSync } from 'fflate';
import { readRows } from '../../activities/batch/files/read-rows.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { folderWith } from '../verify/support.ts';

const fileOf = (name, content) => join(folderWith({ [name]: content }), name);
const wanted = { required: ['customer', 'invoice_no'] };
const read = (content, options, name = 'rows.csv') => readRows(fileOf(name, content), wanted, options);
const plain = 'customer,invoice_no\nMüller €,007\n';

describe('text files', () => {
  test.each([
    ['commas', plain, 2],
    ['semicolons and a mark', '\uFEFFcustomer;invoice_no;sum\r\nMüller €;007;1,5\r\n', 2],
    ['UTF-16 with tabs', Buffer.from(`\uFEFF${plain.replaceAll(',', '\t')}`, 'utf16le'), 2],
    ['a title and blank rows', 'Customer\n\n,\n INVOICE No. , Customer\n\n007, "Müller €"\n,\n', 6],
    ["Excel's hints", 'sep=|\ncustomer|invoice_no\nMüller €|="007"\n', 2],
    ['a repeated header', `${plain}customer,invoice_no\n`, 2],
    ['JSON Lines', '\n{"Customer":"Müller €","invoice no":"007","more":{}}\n', 2],
  ])('reads %s', async (_, content, number) => {
    const values = { customer: 'Müller €', invoice_no: '007' };
    expect(await read(content)).toMatchObject({ rows: [{ number, values }], problems: [] });
  });

  test('asks for an encoding that is not UTF-8, then uses it', async () => {
    const bytes = Buffer.from(plain.replace('€', '\u0080'), 'latin1');
    await expect(read(bytes)).rejects.toThrow(/^Line 2 .* --encoding/);
    expect((await read(bytes, { encoding: 'cp1252' })).rows[0].values.customer).toBe('Müller €');
  });

  test('numbers rows as a spreadsheet does, and keeps line breaks for the caller to judge', async () => {
    const { rows } = await read('customer,invoice_no\n"a\r\nb",1\nc,2');
    expect(rows).toMatchObject([{ number: 2, cells: ['a\nb', '1'] }, { number: 3 }]);
  });

  test('keeps JSON numbers as they are written', async () => {
    const { rows } = await read('[{"customer":12.50,"invoice_no":12345678901234567891}]', {}, 'rows.json');
    expect(rows[0].cells).toEqual(['12.50', '12345678901234567891']);
  });

  test.each(['customer=Bill to', 'Bill to=customer'])('ties a column with %s', async (tie) => {
    const path = fileOf('rows.csv', 'Ref,bill to,customer\n1,Ada,x');
    const file = await readRows(
      path,
      { required: ['customer'], optional: ['note'], columns: ['ref'] },
      { map: [tie] },
    );
    expect(file).toMatchObject({
      columns: [0],
      notes: ['There is no column for note, so every row takes its default.'],
    });
    expect(file.rows[0].values).toEqual({ customer: 'Ada' });
  });

  test('lists every problem with its row', async () => {
    const { problems } = await read(
      'customer,invoice_no\n,(no.)\nBob,1.23457E+15\nAda\nSmith, John,1\nTotal,\nCy,2\n"Dee,3\nEd,4',
    );
    const expected = [
      [2, 'units'],
      [3, 'digits were lost'],
      [4, '1 cell'],
      [5, '3 cells'],
      [6, 'a total'],
      [8, 'not closed'],
    ];
    expect(problems).toEqual(
      expected.map(([row, cause]) => ({ row, message: expect.stringContaining(cause) })),
    );
  });

  test.each(
    [
      ['', {}, /is empty/],
      ['customer,invoice_no\n', {}, /no rows/],
      ['customer,number\na,1', {}, /no column "invoice_no". Its columns are "customer", "number"/],
      ['Customer,CUSTOMER,invoice_no\na,b,1', {}, /Columns 1 and 2/],
      [plain, { map: ['who=what'] }, /ties no parameter/],
      [plain, { encoding: 'nope' }, /not a known encoding/],
      [Buffer.from('d0cf11e0a1b11ae1', 'hex'), {}, /old Excel file/],
      ['PK\u0003\u0004cut short', {}, /Cannot read/],
      [`customer,invoice_no\n${'a,1\n'.repeat(200_001)}`, {}, /limit of 200000 rows/],
    ].map(([content, options, cause]) => [cause, content, options]),
  )('refuses with %s', async (cause, content, options) => {
    const error = await read(content, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(cause);
  });

  test('refuses a file over the size limit', async () => {
    const path = fileOf('rows.csv', plain);
    truncateSync(path, 2 ** 26 + 1);
    await expect(readRows(path, wanted)).rejects.toThrow(/limit of 64 MB/);
  });
});

describe('workbooks', () => {
  test.each(['xlsx', 'ods'])('reads what LibreOffice shows in a %s file', async (extension) => {
    const path = fileURLToPath(new URL(`../verify/documents/invoices.${extension}`, import.meta.url));
    const { rows, problems } = await readRows(path, wanted);
    expect(problems).toEqual([]);
    expect(rows.map(({ number, cells }) => [number, ...cells])).toEqual([
      [4, 'Müller & Söhne', '00123', '1,234.50', '02/01/2027', '15%', '2,469.00'],
      [5, 'Müller & Söhne', '00124', '12.10', '25/12/2027', '0%', '24.20'],
      [7, 'Phil', '00125', '7.50', '04/03/2027', '5%', '15.00'],
    ]);
    expect((await readRows(path, wanted, { sheet: 'old' })).rows).toHaveLength(1);
    await expect(readRows(path, wanted, { sheet: 'New' })).rejects.toThrow(/"Read me", "Invoices", "Old"/);
  });

  /** A workbook with Excel's own constructs. Styles 1 and 2 are its short date and 0.00. */
  function excel(rows, { sheets = ['One'], properties = '' } = {}) {
    const header = '<row><c t="inlineStr"><is><t>value</t></is></c></row>';
    const parts = {
      'xl/workbook.xml': `<workbook><workbookPr ${properties}/>${sheets.map((name) => `<sheet name="${name}" r:id="a"/>`).join('')}</workbook>`,
      'xl/_rels/workbook.xml.rels':
        '<Relationships><Relationship Id="a" Target="/xl/sheet.xml"/></Relationships>',
      'xl/styles.xml':
        '<styleSheet><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="2"/></cellXfs></styleSheet>',
      'xl/sharedStrings.xml':
        '<sst><si><r><t>東</t></r><r><t>京_x0021_</t></r><rPh><t>トウ</t></rPh></si></sst>',
      'xl/sheet.xml': `<x:worksheet>${header}${rows}</x:worksheet>`,
    };
    const zipped = zipSync(
      Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])),
    );
    return (options) => readRows(fileOf('rows.xlsx', zipped), { required: ['value'] }, options);
  }

  test.each([
    ['<c><v>123456789012345</v></c>', {}, '123456789012345'],
    ['<c><v>0.30000000000000004</v></c>', {}, '0.3'],
    ['<c><v>1E-7</v></c>', {}, '0.0000001'],
    ['<c s="2"><v>1.005</v></c>', {}, '1.01'],
    ['<c s="2"><v>12.5</v></c>', { locale: 'de' }, '12,50'],
    ['<c s="1"><v>46389</v></c>', { dateFormat: 'dd.mm.yyyy' }, '02.01.2027'],
    ['<c s="1" t="d"><v>2027-01-02T00:00:00</v></c>', { dateFormat: 'm/d/yy' }, '1/2/27'],
    ['<c t="s"><v>0</v></c>', {}, '東京!'],
    ['<c t="b"><v>1</v></c>', {}, 'TRUE'],
  ])('%s with %j reads as %s', async (cell, options, value) => {
    expect(await excel(`<row>${cell}</row>`)(options)).toMatchObject({
      rows: [{ values: { value } }],
      problems: [],
    });
  });

  test('counts dates from 1904 when the workbook does', async () => {
    const readBook = excel('<row><c s="1"><v>44927</v></c></row>', { properties: 'date1904="1"' });
    expect((await readBook({ dateFormat: 'yyyy-mm-dd' })).rows[0].cells).toEqual(['2027-01-02']);
  });

  test.each([
    ['<row><c s="1"><v>46389</v></c></row>', '--date-format'],
    ['<row><c><v>4.11111111111111E+15</v></c></row>', 'digits were lost'],
    ['<row><c t="e"><v>#N/A</v></c></row>', '#N/A'],
    ['<row><c><f>1+1</f></c></row>', 'no stored result'],
    ['<row hidden="1"><c><v>1</v></c></row>', '--hidden-rows'],
  ])('%s is a problem', async (row, cause) => {
    expect((await excel(row)()).problems).toEqual([{ row: 2, message: expect.stringContaining(cause) }]);
  });

  test('skips hidden rows when asked, and does not choose between sheets', async () => {
    const rows = '<row hidden="1"><c><v>1</v></c></row><row><c><v>2</v></c></row>';
    expect((await excel(rows)({ hiddenRows: 'skip' })).rows).toMatchObject([{ number: 3 }]);
    await expect(excel(rows, { sheets: ['One', 'Two'] })()).rejects.toThrow(
      /"One", "Two". Choose one with --sheet/,
    );
  });
});
