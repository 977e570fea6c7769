import { expect, test } from '@jest/globals';
import { Parameters } from '../../activities/compile/parameters.ts';
import { Questions } from '../../activities/compile/questions.ts';
import { deriveVerifiers } from '../../activities/verify/derive.ts';

test('a short value is checked in the text that it was typed in, and in no other', () => {
  const questions = Object.assign(new Questions({}), { ask: () => 'number' });
  const parameters = new Parameters({ parameters: { number: '7' }, optional: [], secrets: [] }, questions);
  parameters.typed({ text: 'DEMO-7', secrets: [], events: [1] }, 'Reference');
  const row = { table: 'orders', change: 'new', ids: [], after: { reference: 'DEMO-7', depot: 'Gate 7' } };
  const { verifiers } = deriveVerifiers(
    [{ kind: 'sqlite', path: '/data/orders.db', rows: [row] }],
    (text) => parameters.written(text),
    parameters.given,
    [...parameters.typedTexts.keys()],
  );
  expect(verifiers[0].rows[0].holds).toEqual([{ field: 'reference', is: 'DEMO-${number}' }]);
});
