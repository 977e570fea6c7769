import type { Point } from '../../artifacts-schema/geometry.ts';
import type { ActionKind } from '../../artifacts-schema/optimize/rollout.ts';

// The first that matches, since one row may click and then type. They cover pyautogui, computer_13, Agent S and the
// providers' computer-use tools.
const kinds: [ActionKind, RegExp][] = [
  ['fail', /^(agent\.)?fail$/],
  ['done', /^(agent\.)?done$/],
  ['code_agent', /code_agent|run_python|run_bash|subprocess\.|os\.system/],
  ['switch', /switch/],
  ['open', /(^|\.)(open|open_program|launch)$/],
  ['drag', /drag|mouse_?down|highlight/],
  ['type', /typ(e|ing)|write|set_cell/],
  ['scroll', /scroll/],
  ['click', /click/],
  ['hotkey', /key|press/],
  ['wait', /wait|sleep/],
];

const number = String.raw`(-?\d+(?:\.\d+)?)`;
const points = [
  new RegExp(
    String.raw`(?:click|moveTo|move_abs)\(\s*(?:x\s*=\s*)?${number}\s*,\s*(?:y\s*=\s*)?${number}`,
    'i',
  ),
  new RegExp(String.raw`"coordinate":\s*\[\s*${number}\s*,\s*${number}`),
  new RegExp(String.raw`"x":\s*${number}\s*,\s*"y":\s*${number}`),
];

/** The functions that it calls, or the action that it names. What it types is not looked at. */
function verbsIn(action: string): string[] {
  if (/^\w+$/.test(action.trim())) return [action.trim()];
  const named = [...action.matchAll(/"action(?:_type)?":\s*"(\w+)"/g)];
  const code = action.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|#.*/g, '');
  return (named.length > 0 ? named : [...code.matchAll(/\b([\w.]{1,80})\(/g)]).map(([, verb = '']) => verb);
}

export function kindOf(action: string): ActionKind {
  const verbs = verbsIn(action).map((verb) => verb.toLowerCase());
  return kinds.find(([, pattern]) => verbs.some((verb) => pattern.test(verb)))?.[0] ?? 'other';
}

export function pointOf(action: string): Point | undefined {
  const [, x, y] = points.map((pattern) => pattern.exec(action)).find(Boolean) ?? [];
  return x === undefined ? undefined : { x: Number(x), y: Number(y) };
}
