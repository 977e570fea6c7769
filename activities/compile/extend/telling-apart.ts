import { UsageError } from '../../../artifacts-schema/errors.ts';
import { centreOf } from '../../../artifacts-schema/geometry.ts';
import { parametersUsedBy } from '../../../artifacts-schema/pack-soundness.ts';
import type { Element } from '../../../artifacts-schema/screen.ts';
import type { Effect } from '../../../artifacts-schema/step.ts';
import type { ElementEvidence, Picture } from '../../../artifacts-schema/target.ts';
import { literal, matches, type Values } from '../../../artifacts-schema/template.ts';
import type { View } from '../../../artifacts-schema/trace.ts';
import { matching } from '../../../targets/perception/element-evidence.ts';
import { findPicture } from '../../../targets/perception/find-picture.ts';
import { pageOf } from '../../../targets/perception/page.ts';
import { decodePng } from '../../../targets/perception/pixels.ts';
import { bestReading } from '../../../targets/perception/read-text.ts';
import { asOneLine, wordsOfControls } from '../../../targets/perception/window-words.ts';
import type { Line } from '../line.ts';
import { sayingOf, within, wordsIn } from '../sayings.ts';
import type { LooseStep } from '../steps.ts';

/** A window of the new demonstration at the moment that it left the task, and the step that it took there, if any. */
export type Parting = { window: string; view: View; step?: LooseStep };

const mostMessages = 2;
const messageRoles = /^(label|static|heading|status bar|notification|alert)$/;

const distinct = (views: View[]): View[] => [
  ...new Map(views.map((view) => [`${view.frame}/${view.elements}`, view])).values(),
];

/** A window that the task does not have is known by all of its words, since its title may be any dialog's. */
export async function identityOf(line: Line, { window, view }: Parting): Promise<Effect[]> {
  const words = sayingOf(line, await wordsIn(line, view));
  if (/\p{L}{2}/u.test(words)) return [{ kind: 'words', window, words }];
  throw new UsageError(
    `No words could be read in "${view.window.title}", so a run could not tell it from another window. Record again, and let it show for a moment before you answer it.`,
  );
}

/** That the control which a step uses is there. */
export function presenceOf({ window, target }: LooseStep): Effect[] {
  if (target?.element) return [{ kind: 'element', window, element: target.element }];
  return target?.picture ? [{ kind: 'picture', window, picture: target.picture }] : [];
}

/** The longest messages of a window's `tree` that none of the `usual` trees has, with those `values`. */
export function newMessages(
  window: string,
  tree: Element[],
  patternOf: (text: string) => string,
  usual: Element[][],
  values: Values,
): Effect[] {
  return tree
    .filter(({ role }) => messageRoles.test(role))
    .map(({ role, name }) => ({ role, name: patternOf(name) }))
    .filter(({ name }) => /\p{L}{2}/u.test(name))
    .filter((message) => usual.every((other) => matching(message, values, other, other).length === 0))
    .toSorted((a, b) => b.name.length - a.name.length)
    .slice(0, mostMessages)
    .map((element) => ({ kind: 'element', window, element }));
}

async function inControls(
  line: Line,
  { window, step }: Parting,
  tree: Element[],
  usual: View[],
): Promise<Effect[]> {
  const trees = await Promise.all(usual.map((view) => line.demonstration.elements(view)));
  const found = (evidence: ElementEvidence) =>
    trees.flatMap((other) => matching(evidence, line.parameters.values, other, other));
  const used = step?.target?.element;
  // The rows of a list are data, which differs between any two days.
  if (used && parametersUsedBy(used).length === 0 && !/cell|item/.test(used.role)) {
    const usually = found(used);
    if (usually.length === 0) return [{ kind: 'element', window, element: used }];
    if (!usually.some(({ states }) => states.includes('enabled')))
      return [{ kind: 'element', window, element: used, states: { enabled: true } }];
  }
  return newMessages(window, tree, (text) => sayingOf(line, text), trees, line.parameters.values);
}

async function showsIn({ demonstration }: Line, { image }: Picture, views: View[]): Promise<boolean> {
  const picture = await decodePng(await demonstration.store.get(image));
  for (const view of views) {
    const frame = await demonstration.frame(view);
    if (frame && (await findPicture(frame, picture)).length > 0) return true;
  }
  return false;
}

/** The field that was used, or else the longest phrase, that the usual screens lack. Its picture is quicker to look for, if nothing in it varies. */
async function inPixels(line: Line, { window, view, step }: Parting, usual: View[]): Promise<Effect[]> {
  const field = step && !step.commits && step.effects.length === 0 ? step.target?.picture : undefined;
  if (field && !(await showsIn(line, field, usual))) return [{ kind: 'picture', window, picture: field }];
  const frame = await line.demonstration.frame(view);
  if (!frame) return [];
  const page = pageOf(frame);
  const usualWords = await Promise.all(usual.map(async (other) => ` ${await wordsIn(line, other)} `));
  for (const ink of page.texts.toSorted((a, b) => b.area.width - a.area.width)) {
    const text = asOneLine(await bestReading(page, ink));
    const saying = sayingOf(line, text);
    if (!/\p{L}{3}/u.test(saying) || usualWords.some((words) => matches(within(saying), {}, words))) continue;
    const picture =
      saying === literal(text) && (await line.targets.picture(view, centreOf(ink.area), 'alone'));
    if (!picture) return [{ kind: 'words', window, words: within(saying) }];
    if (!(await showsIn(line, picture, usual))) return [{ kind: 'picture', window, picture }];
  }
  return [];
}

async function lackedBy(line: Line, parting: Parting, views: View[]): Promise<Effect[]> {
  const { application, kind } = parting.view.window;
  const others = distinct(
    views.filter(({ window }) => window.application === application && window.kind === kind),
  );
  if (others.length === 0) return [];
  const tree = await line.demonstration.elements(parting.view);
  return wordsOfControls(tree) === ''
    ? inPixels(line, parting, others)
    : inControls(line, parting, tree, others);
}

/** What one of the task's own windows shows here that it does in none of the `usual` views. */
export async function differenceOf(line: Line, parting: Parting, usual: View[]): Promise<Effect[]> {
  const { title } = parting.view.window;
  // What was there when this demonstration began may be left from earlier work, so it is the second choice.
  const arisen = await lackedBy(line, parting, [...usual, ...(line.demonstration.scenes[0]?.views ?? [])]);
  const shows = arisen.length > 0 ? arisen : await lackedBy(line, parting, usual);
  if (shows.length > 0) return shows;
  const place = parting.step ? `at "${parting.step.summary}"` : 'at its end';
  throw new UsageError(
    `The demonstration leaves the task ${place}, and "${title}" shows no new control or message there that would tell a run to do the same. If you used other values, record again with --param.`,
  );
}
