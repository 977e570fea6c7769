import { describe, expect, test } from '@jest/globals';
import { valuesIfSameWording } from '../../activities/agent/same-wording.ts';

const packOf = (instruction: string, examples: object) => ({
  instruction,
  parameters: Object.fromEntries(
    Object.entries(examples).map(([name, example]) => [name, { type: 'text', example }]),
  ),
});

describe('a sentence that is worded as the instruction', () => {
  const english = packOf('Order 3 for Ada Byron.', { quantity: '3', customer: 'Ada Byron' });
  const chinese = packOf('给张三发送消息“你好”', { contact: '张三', message: '你好' });

  test.each([
    [english, 'order 12 for Phil Ross', { quantity: '12', customer: 'Phil Ross' }],
    [english, 'Order 1 for "Ross, Phil and Sons"', { quantity: '1', customer: 'Ross, Phil and Sons' }],
    [chinese, '给李四发送消息“明天见，别迟到”', { contact: '李四', message: '明天见，别迟到' }],
    [chinese, '给欧阳明发送消息“明天见”。', { contact: '欧阳明', message: '明天见' }],
  ])('gives its values', (pack, sentence, values) => {
    expect(valuesIfSameWording(pack, sentence)).toEqual(values);
  });

  test.each([
    [english, 'Order 12 for Phil Ross but do not save'],
    [english, 'Do not order 12 for Phil Ross'],
    [chinese, '给李四发送消息“你好”和“再见”'],
    [chinese, '不要给李四发送消息“你好”'],
    [packOf('Call Ada Byron Grace Hopper', { a: 'Ada Byron', b: 'Grace Hopper' }), 'Call Al Bo Cy'],
  ])('gives none if it says more, or can be read in two ways', (pack, sentence) => {
    expect(valuesIfSameWording(pack, sentence)).toBeUndefined();
  });
});
