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
export type Aftermath = { frames: (Pixels | undefined)[]; focus?: FocusSample; typedBefore?: boolean };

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
  drafts.flatMap((draft) =>
    draft.kind === 'focus' && draft.after >= (drafts[0]?.id ?? 0) ? (draft.element ?? []) : [],
  );

const seenAfter = ({ focus }: Aftermath) =>
  [focus?.element, focus?.left, ...(focus?.fields ?? [])].filter((field) => field !== undefined);

const holdsText = ({ value }: Element, text: string) =>
  Boolean(value && (value.includes(text) || text.startsWith(value)));

/** The controls that were seen afterwards to hold the text, or the start of it. */
export const holdersOf = (burst: Burst, aftermath: Aftermath): Element[] =>
  seenAfter(aftermath).filter((field) => holdsText(field, burst.typed.text));

/** What accessibility says of whether the keys were masked, if it says anything. */
function maskedByRole(burst: Burst, aftermath: Aftermath): boolean | undefined {
  const { text } = burst.typed;
  const showsMask = ({ value = '' }: Element) => /^([*•●·])\1+$/u.test(value) && !burst.raw.includes(value);
  const watched = fieldsOf(burst);
  if (watched.some((field) => isPassword(field) || showsMask(field))) return true;
  if (watched.some((field) => holdsText(field, text))) return false;
  if (burst.focusBefore && isPassword(burst.focusBefore)) return true;

  // The keys outran the focus, so it is a matter of which field gained them. A password may equal the user's name.
  const valueBefore = ({ handle }: Element) =>
    burst.before?.elements?.find((old) => old.handle === handle)?.value;
  const changed = seenAfter(aftermath).filter((field) => field.value && field.value !== valueBefore(field));
  const [hidden, plain] = [
    changed.filter((field) => isPassword(field) || showsMask(field)),
    changed.filter((field) => !isPassword(field)),
  ];
  if (plain.some((field) => field.handle === burst.focusBefore?.handle && holdsText(field, text)))
    return false;
  if (aftermath.typedBefore && hidden.some(({ value = '' }) => value.length === text.length)) return true;
  if (plain.some((field) => (hidden.length > 0 ? field.value === text : holdsText(field, text))))
    return false;
  if (hidden.length > 0) return true;
  if (burst.focusBefore?.states.includes('editable') && burst.focusBefore.role !== 'terminal') return false;
  // The focus is in an ordinary field, and the window has no other kind.
  const tree = burst.before?.elements ?? [];
  const ordinary = aftermath.focus?.element?.states.includes('editable');
  return ordinary &&
    tree.length > 0 &&
    !tree.some((control) => isPassword(control) || control.role === 'terminal')
    ? false
    : undefined;
}

/** Fewer keys than this with no echo that can be made out are more likely a program's one-letter commands than a password. */
const shortestUnechoed = 4;

/** Whether the keys went into a password field, judged by its role or by what it drew. */
export function isMasked(burst: Burst, aftermath: Aftermath, declared: string[]): boolean {
  const byRole = maskedByRole(burst, aftermath);
  if (byRole !== undefined) return byRole;
  const {
    typed: { text },
    before,
  } = burst;
  const echoes = aftermath.frames.map((after) =>
    before?.pixels && after ? echoOf(before.pixels, after, text) : 'unsure',
  );
  const echo = echoes.find((seen) => seen === 'masked' || seen === 'plain');
  if (echo) return echo === 'masked';
  const watched = fieldsOf(burst);
  if (watched.length > 0 && watched.every(({ role }) => role !== 'terminal')) return false;
  if (before?.elements?.some(isPassword)) return true;
  if (declared.some((value) => value.includes(text) || text.includes(value))) return false;
  return text.length >= shortestUnechoed;
}
