import { echoOf } from '../../../targets/perception/masked-echo.ts';
import { entry, label, type Control } from './stage.ts';
import { timed, type Dice, type Trial } from './trial.ts';

const letters = 'abcdefghijklmnopqrstuvwxyz';
const values = (dice: Dice) => [
  dice.string(`${letters}ABCDEFGH0123456789!-_@`, dice.between(6, 16)),
  dice.string('0123456789', dice.between(1, 6)),
  dice.string(letters, dice.between(2, 4)),
  dice.string(`${letters}0123456789`, dice.between(45, 70)),
  dice.pick(['1', '11', '1000', '0.00', 'Anna Lee', 'xx-large', 'see']),
];

/** A secret that is not called masked is wrong if it is called plain; so is a plain value that is called masked. */
export const echoTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const typed = dice.pick(values(dice));
  const start = dice.pick<Partial<Control>>([
    {},
    { focused: true },
    { placeholder: 'Type here' },
    { text: 'old value', selected: true, focused: true },
  ]);
  const status = dice.pick(['Ready', 'Editing...', 'Strength: weak']);
  const show = async (field: Partial<Control>, text: string) =>
    (
      await stage.show(look, [
        [label('User'), entry({ text: 'ann' })],
        [label('Code'), entry(field)],
        [null, label(text)],
      ])
    ).frame;

  for (const mask of ['', dice.pick(['*', '●', '•'])]) {
    const before = await show({ mask, ...start }, 'Ready');
    const frame = await show({ mask, text: typed, focused: true }, status);
    const [echo, ms] = await timed(() => echoOf(before, frame, typed));
    const [expected, opposite] = mask ? ['masked', 'plain'] : ['plain', 'masked'];
    const result = echo === expected ? 'right' : echo === opposite ? 'wrong' : 'missed';
    yield {
      kind: `${expected} echo`,
      result,
      ms,
      frame,
      detail: `${echo}: ${JSON.stringify({ typed, mask, start, status, look })}`,
    };
  }
};
