import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import { echoOf } from '../perception/masked-echo.ts';
import type { Pixels } from '../perception/pixels.ts';
import { TypedText } from '../perception/typed-text.ts';
import type { Draft, Sight } from './draft.ts';
import type { FocusSample } from './focus-sampler.ts';

/** Keys typed into one place, with nothing else in between. */
export type Burst = {
  window: WindowInfo;
  drafts: Draft[];
  typed: TypedText;
  /** Every character, corrected or not. */
  raw: string;
  before?: Sight;
  /** The focus as last seen before the first key, if no input came in between. */
  focusBefore?: Element;
};

/** The burst's window just before the input that ended it, and once the application had caught up with that. */
export type Aftermath = { frames: (Pixels | undefined)[]; focus?: FocusSample };

export const openBurst = (window: WindowInfo, before?: Sight, focusBefore?: Element): Burst => ({
  window,
  drafts: [],
  typed: new TypedText(),
  raw: '',
  before,
  focusBefore,
});

const isPassword = ({ role }: Element) => role === 'password text';

/** The controls that had the focus while the keys arrived. */
export const fieldsOf = ({ drafts }: Burst): Element[] =>
  drafts.flatMap((draft) => (draft.kind === 'focus' ? (draft.element ?? []) : []));

/** The controls that were seen afterwards to hold the text, or the start of it. */
export const holdersOf = ({ typed: { text } }: Burst, { focus }: Aftermath): Element[] =>
  [focus?.element, focus?.left].flatMap((field) => (field && holdsText(field, text) ? field : []));

const holdsText = ({ value }: Element, text: string) =>
  Boolean(value && (value.includes(text) || text.startsWith(value)));

/** Fewer keys than this with no echo are more likely a program's one-letter commands than a password. */
const shortestUnechoed = 4;

/** Whether the keys went into a password field, judged by its role or by what it drew. */
export function isMasked(burst: Burst, { frames, focus }: Aftermath): boolean {
  const { text } = burst.typed;
  const fields = fieldsOf(burst);
  const later = [focus?.element, focus?.left].filter((element) => element !== undefined);
  const showsMask = ({ value = '' }: Element) => /^([*•●·])\1+$/u.test(value) && !burst.raw.includes(value);
  if (fields.some((field) => isPassword(field) || showsMask(field))) return true;
  if ([...fields, ...later].some((field) => !isPassword(field) && holdsText(field, text))) {
    return false;
  }
  if (fields.length === 0 && burst.focusBefore && isPassword(burst.focusBefore)) return true;

  const before = burst.before?.pixels;
  const echoes = frames.map((after) => (before && after ? echoOf(before, after, text) : 'unsure'));
  const echo = echoes.find((seen) => seen === 'masked' || seen === 'plain');
  if (echo) return echo === 'masked';
  if (fields.length > 0 && fields.every(({ role }) => role !== 'terminal')) return false;
  if (burst.before?.elements?.some(isPassword) || later.some(isPassword)) return true;
  return echoes[0] === 'none' && text.length >= shortestUnechoed;
}
