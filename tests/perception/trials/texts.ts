import { centreOf, contains, type Rect } from '../../../artifacts-schema/geometry.ts';
import { findText } from '../../../targets/perception/find-text.ts';
import type { Pixels } from '../../../targets/perception/pixels.ts';
import { textAt } from '../../../targets/perception/read-text.ts';
import { showsText } from '../../../targets/perception/shows-text.ts';
import { entry, label } from './stage.ts';
import { timed, type Dice, type Outcome, type Trial } from './trial.ts';

const digits = '0123456789';
const nearNames = [
  ['Phil', 'Philip', 'Phil Smith'],
  ['John Baker', 'Joan Baker', 'John Baker Jr'],
  ['Neil', 'Nell', 'Neal'],
  ['Muller', 'Müller', 'Miller'],
  ['Acme Ltd', 'Acme Ltd 2', 'Acne Ltd'],
  ['report-1.txt', 'report-7.txt', 'report-11.txt'],
  ['Marion', 'Marian', 'Mario'],
  ['Bolt M8', 'Bolt M6', 'Bolt M80'],
  ['ann@example.com', 'anna@example.com', 'ann@example.co'],
];

function nearIdentifiers(dice: Dice): string[] {
  const [prefix, rest] = [dice.pick(['A', 'C', 'INV-', 'SKU', 'PO']), dice.string(digits, 3)];
  const [digit, letter] = dice.pick([
    ['0', 'O'],
    ['0', 'O'],
    ['1', 'l'],
    ['1', 'I'],
    ['5', 'S'],
    ['8', 'B'],
  ]);
  return [
    `${prefix}${digit}${rest}`,
    `${prefix}${letter}${rest}`,
    `${prefix}${digit}${rest}${dice.string(digits, 1)}`,
  ];
}

function nearNumbers(dice: Dice): string[] {
  const [a, b, c] = dice.shuffle(Array.from(digits));
  return dice.pick([
    [`1${a}${b}${c}`, `1${b}${a}${c}`, `1${a}${b}${b}`],
    [`${a}${b}.${c}0`, `${a}${b},${c}0`, `${a}${b}${c}0`],
    [`${a}`, `${b}`, `${a}${a}`],
  ]);
}

async function attempt(
  kind: string,
  frame: Pixels,
  text: string,
  cell: Rect | undefined,
  detail: string,
): Promise<Outcome> {
  const [{ matches, unsure }, ms] = await timed(() => findText(frame, text));
  const isWrong = matches.some((match) => !cell || !contains(cell, centreOf(match)));
  const result = isWrong
    ? 'wrong'
    : !cell || (matches.length === 1 && unsure.length === 0)
      ? 'right'
      : 'missed';
  return {
    kind,
    result,
    ms,
    frame,
    detail: `${text}: ${matches.length} found, ${unsure.length} unsure; ${detail}`,
  };
}

export const tableTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const columns = [dice.pick(nearNames), nearIdentifiers(dice), nearNumbers(dice)].map(dice.shuffle);
  const rows = [0, 1, 2].map((row) => columns.map((column) => column[row] ?? ''));
  const filler = ['Olivia Hill', `B${dice.string(digits, 4)}`, `9${dice.string(digits, 4)}`];
  const show = (cells: string[][]) =>
    stage.show(look, [[{ kind: 'table', cells, selectedRow: dice.between(0, 2) }]]);
  const [whole, without] = [await show([...rows, filler]), await show([...rows.slice(1), filler])];
  const identifier = look.font.includes('Sans') ? 'identifier (sans-serif)' : 'identifier (serif)';
  for (const [column, kind] of ['name', identifier, 'number'].entries()) {
    const text = rows[0]?.[column] ?? '';
    const cell = whole.area(`0,${column}`);
    const detail = `${columns[column]?.join(' | ')} ${JSON.stringify(look)}`;
    yield attempt(`${kind} among twins`, whole.frame, text, cell, detail);
    yield attempt(`${kind} deleted`, without.frame, text, undefined, detail);
    const [read, ms] = await timed(() => textAt(whole.frame, { x: cell.x + 10, y: centreOf(cell).y }));
    yield {
      kind: 'cell under a click',
      result: read?.text === text ? 'right' : 'missed',
      ms,
      frame: whole.frame,
      detail: `${text} as ${read?.text}; ${detail}`,
    };
  }
};

const values = (dice: Dice) => [
  dice.pick(nearNames.flat()),
  dice.pick(nearIdentifiers(dice)),
  dice.string(digits, dice.between(1, 8)),
  `${dice.string(digits, 3)}.${dice.string(digits, 2)}`,
  `2027-0${dice.between(1, 9)}-${dice.between(10, 28)}`,
  `Deliver to the side door before noon, order ${dice.string(digits, 4)}`,
];

/** As a lost key, a doubled one, a wrong one or stolen focus would leave it. */
function garbled(text: string, dice: Dice): string {
  const last = text.slice(-1);
  const early = text.length > 16 ? [] : [text.slice(1), `old ${text}`];
  return dice.pick([
    text.slice(0, -1),
    text + last,
    text.slice(0, -1) + (last === '7' ? '4' : '7'),
    '',
    ...early,
  ]);
}

/** Both a false `yes` and a false `no` are wrong; `unsure` is a miss. */
export const readBackTrial: Trial = async function* (stage, dice) {
  const look = dice.look();
  const typed = dice.pick(values(dice));
  for (const text of [typed, garbled(typed, dice)]) {
    const { frame, area } = await stage.show(look, [
      [label('Name'), entry({ text: 'Ann' })],
      [label('Value'), entry({ id: 'field', text, focused: true })],
    ]);
    const [shown, ms] = await timed(() => showsText(frame, area('field'), typed));
    const result = shown === 'unsure' ? 'missed' : (shown === 'yes') === (text === typed) ? 'right' : 'wrong';
    yield {
      kind: text === typed ? 'value read back' : 'garbled value read back',
      result,
      ms,
      frame,
      detail: `${typed} as "${text}": ${shown} ${JSON.stringify(look)}`,
    };
  }
};
