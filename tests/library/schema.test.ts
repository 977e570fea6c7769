import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import { afterAll, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { formats, jsonSchemaOf } from '../../artifacts-schema/formats.ts';
import { temporaryReprise } from '../support/reprise.ts';

const reprise = temporaryReprise();
afterAll(() => reprise.remove());

test.each([...formats])('%s has a JSON Schema that names its format', (format, schema) => {
  expect(JSON.stringify(jsonSchemaOf(schema))).toContain(`"const":"${format}"`);
});

test("a pack's JSON Schema accepts a pack that a person wrote, and refuses a spoiled one", async () => {
  const validator = new Validator(await reprise.ok(['schema', 'pack']), '2020-12');
  const pack = parse(readFileSync(join(import.meta.dirname, '../fixtures/packs/invoice/pack.yaml'), 'utf8'));
  expect(validator.validate(pack).errors).toEqual([]);
  expect(validator.validate({ ...pack, platform: 'amiga' }).valid).toBe(false);
});

test('an unknown format is refused with the known ones', async () => {
  expect(await reprise.json(['schema', 'pak'])).toMatchObject({
    code: 2,
    json: { error: { message: expect.stringContaining('reprise.pack') } },
  });
});
