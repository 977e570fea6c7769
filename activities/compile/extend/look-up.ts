import { UsageError } from '../../../artifacts-schema/errors.ts';
import { namesUsedBy, parametersUsedBy } from '../../../artifacts-schema/pack-soundness.ts';
import type { Element } from '../../../artifacts-schema/screen.ts';
import type { Effect } from '../../../artifacts-schema/step.ts';
import { anyText, literal, matches, namesIn, type Values } from '../../../artifacts-schema/template.ts';
import type { View } from '../../../artifacts-schema/trace.ts';
import { labelOf, matching, rowOf } from '../../../targets/perception/element-evidence.ts';
import { boundsOf } from '../../../targets/perception/pixels.ts';
import { readText } from '../../../targets/perception/read-text.ts';
import { asOneLine, wordsOfControls } from '../../../targets/perception/window-words.ts';
import { bindValues } from '../binding.ts';
import type { Line } from '../line.ts';
import { withCountersFree, withNumbersFree } from '../patterns.ts';
import { within, wordsIn } from '../sayings.ts';
import type { LooseStep } from '../steps.ts';
import { exampleTexts } from './base-pack.ts';
import type { Graft } from './graft.ts';

type Proof = Extract<Effect, { kind: 'element' | 'words' }>;

/** The pattern for text that holds a value of the run. A list's items have no name that stands for them all. */
function withValues({ parameters }: Line, text: string | undefined): string | undefined {
  const values = Object.fromEntries(
    Object.entries(parameters.declared).filter(([name]) => !name.includes('.')),
  );
  const bound = bindValues(text ?? '', values, (doubt) =>
    doubt.value === text && doubt.parameters.length === 1 ? doubt.parameters[0] : undefined,
  );
  return namesIn(bound).length > 0 ? withNumbersFree(bound) : undefined;
}

function inControl(line: Line, window: string, control: Element, tree: Element[]): Proof[] {
  const { role, states } = control;
  const caption = labelOf(control, tree);
  const label =
    caption === undefined || withValues(line, caption) ? undefined : withCountersFree(literal(caption));
  if (states.includes('editable') || (control.value && control.value !== control.name)) {
    const value = withValues(line, control.value);
    return value === undefined || label === undefined
      ? []
      : [{ kind: 'element', window, element: { role, label }, value }];
  }
  const name = withValues(line, control.name);
  // Another record's cell may hold the same, so a cell counts only in the row of this record's longest value.
  const [mark] = role.includes('cell')
    ? rowOf(control, tree)
        .filter((cell) => withValues(line, cell.name))
        .toSorted((a, b) => b.name.length - a.name.length)
    : [];
  const element = {
    role,
    name,
    row: withValues(line, mark?.name),
    label: role.includes('cell') ? label : undefined,
  };
  return name === undefined ? [] : [{ kind: 'element', window, element }];
}

async function proofsIn(line: Line, view: View): Promise<Proof[]> {
  const window = line.windows.nameOf(view);
  const tree = await line.demonstration.elements(view);
  if (wordsOfControls(tree) !== '') return tree.flatMap((control) => inControl(line, window, control, tree));
  const frame = await line.demonstration.frame(view);
  const lines = frame ? (await readText(frame, boundsOf(frame))).split('\n') : [];
  return lines
    .flatMap((text) => withValues(line, asOneLine(text)) ?? [])
    .map((pattern) => ({ kind: 'words', window, words: within(pattern) }));
}

async function holdsIn(line: Line, proof: Proof, views: View[], given: Values): Promise<boolean> {
  const values = { ...line.parameters.values, ...given };
  for (const view of views) {
    const tree = await line.demonstration.elements(view);
    const holds =
      proof.kind === 'words'
        ? matches(proof.words, values, ` ${await wordsIn(line, view)} `)
        : matching(proof.element, values, tree, tree).some(({ value = '' }) =>
            matches(proof.value ?? anyText, values, value),
          );
    if (holds) return true;
  }
  return false;
}

/** The run's values that a step brings to the screen: not typed by it, and not left there by the task. */
async function revealedBy(graft: Graft, index: number): Promise<Proof[]> {
  const { line, pack } = graft;
  const step = line.steps[index];
  const leftByTask = await graft.viewsAtEnd();
  const typedHere = (proof: Proof) =>
    step?.action.kind === 'type' &&
    (proof.kind === 'words' || proof.value !== undefined) &&
    namesUsedBy(proof).every((name) => namesUsedBy(step.action).includes(name));
  const revealed = new Map<string, Proof>();
  for (const view of graft.viewsBefore(index + 1)) {
    const inUse = line.steps.some(({ window, effects }) =>
      [window, ...effects.map((effect) => effect.window)].some((name) =>
        line.windows.viewsOf(name).includes(view),
      ),
    );
    if (!inUse || view.window.kind === 'popup') continue;
    // The picture of a window has the dialog that stands over it too.
    const isCovered = graft.viewsBefore(index + 1).some(({ window }) => window.owner === view.window.id);
    for (const proof of await proofsIn(line, view)) {
      if (isCovered && proof.kind === 'words') continue;
      const old =
        (await holdsIn(line, proof, graft.viewsBefore(index), {})) ||
        (await holdsIn(line, proof, leftByTask, exampleTexts(pack)));
      if (!old && !typedHere(proof) && (await holdsIn(line, proof, [view], {})))
        revealed.set(JSON.stringify(proof), proof);
    }
  }
  return [...revealed.values()];
}

/** Makes the steps from `first` on the pack's look-up, in place of any that it has. */
export async function addLookUp(graft: Graft, first: number): Promise<void> {
  const { pack, line } = graft;
  const steps: LooseStep[] = [];
  for (const [index, step] of [...line.steps.entries()].slice(first)) {
    const proofs = await revealedBy(graft, index);
    const structural = step.effects.filter(({ kind }) => kind === 'opened' || kind === 'closed');
    // Any other effect is about the record that was demonstrated, or may show already from the last run.
    steps.push({
      ...step,
      commits: false,
      effects: [...structural, ...proofs],
      proves: proofs.length > 0 || undefined,
    });
  }
  const sought = parametersUsedBy(steps.map(({ action, target }) => [action, target]));
  const shown = parametersUsedBy(steps.map(({ effects }) => effects));
  const written = parametersUsedBy(graft.taskSteps.map(({ action, target }) => [action, target])).filter(
    (name) => pack.parameters[name]?.type !== 'secret',
  );
  // "Nothing found for X" shows the value that was sought, too.
  const telling = written.some((name) => !sought.includes(name))
    ? shown.filter((name) => !sought.includes(name))
    : shown;
  if (telling.length === 0) {
    throw new UsageError(
      'The look-up brings up no value of the record but what it searched for. Record again with --param for each value of a record that exists, and open that record.',
    );
  }
  pack.routines.lookUp = graft.addPath(
    'look-up',
    steps,
    graft.addState('look-up done', { terminal: 'return' }),
  );
  const unseen = written.filter((name) => !shown.includes(name) && !sought.includes(name));
  pack.notes.push(
    `The look-up is taken to commit nothing.${unseen.length > 0 ? ` It does not check ${unseen.join(', ')}.` : ''}`,
  );
}
