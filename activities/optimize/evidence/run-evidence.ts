import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { type Rollout, type RolloutStep, Trajectory } from '../../../artifacts-schema/optimize/rollout.ts';
import type { Part } from '../../models/provider.ts';
import { getArtifact, type Store } from '../../store/store.ts';
import { cropAround, type Grey, greyOf, shareChanged, shownFrame } from './pictures.ts';

export const thresholds = { negligible: 0.001, unchanged: 0.02, jump: 0.15, local: 0.05 };
const shortestStall = 3;
const charactersInRun = 40_000;

/** `screen` and `local` are the shares of pixels that it changed. With `isNewView` its frames differ in size, which counts as a jump. */
export type SeenStep = RolloutStep & { screen?: number; local?: number; isNewView?: boolean };

export const hasChanged = ({ screen = 0, local = 0 }: SeenStep): boolean =>
  screen >= thresholds.unchanged || local >= thresholds.local;

/** The first step of each stretch that changed nothing, counting from 1. */
export function stallsIn(steps: SeenStep[]): number[] {
  const still = steps.map((step) => step.screen !== undefined && !hasChanged(step));
  const starts = (index: number) =>
    !still[index - 1] && still.slice(index, index + shortestStall).filter(Boolean).length === shortestStall;
  return still.flatMap((_, index) => (starts(index) ? [index + 1] : []));
}

/** Frame 0 precedes the first step. */
export function keyframesOf(steps: SeenStep[], first: number): number[] {
  const jumps = steps
    .map(({ screen = 0 }, index) => ({ screen, frame: index + 1 }))
    .filter(({ screen }) => screen >= thresholds.jump)
    .toSorted((a, b) => b.screen - a.screen);
  const ranked = new Set([first, steps.length, ...stallsIn(steps), ...jumps.map(({ frame }) => frame)]);
  const most = steps.length <= 20 ? 5 : steps.length <= 60 ? 8 : 10;
  return [...ranked].slice(0, most).toSorted((a, b) => a - b);
}

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** One run as a role sees it. It knows no score. */
export class RunEvidence {
  readonly steps: SeenStep[];
  readonly instruction?: string;
  readonly #frames: (Hash | undefined)[];
  readonly #store: Store;

  private constructor(store: Store, { steps, frame, instruction }: Trajectory) {
    this.#store = store;
    this.steps = steps;
    this.instruction = instruction;
    this.#frames = [frame, ...steps.map((step) => step.frame)];
  }

  static async of(store: Store, { trajectory, task }: Rollout): Promise<RunEvidence> {
    if (!trajectory) throw new Error(`${task} is not a Search task, so no role may see its runs.`);
    return new RunEvidence(store, await getArtifact(store, Trajectory, trajectory)).#measure();
  }

  /** Decodes every frame, two at a time. One that cannot be decoded counts as absent. */
  async #measure(): Promise<this> {
    const decode = async (frame?: Hash) =>
      frame ? greyOf(await this.#store.get(frame)).catch(() => undefined) : undefined;
    let last: Grey | undefined;
    for (const [index, frame] of this.#frames.entries()) {
      const step = this.steps[index - 1];
      const [before, after] = [step?.before ? await decode(step.before) : last, await decode(frame)];
      if (!after) this.#frames[index] = undefined;
      last = after;
      if (!step || !before || !after) continue;
      step.isNewView = before.width !== after.width || before.height !== after.height;
      step.screen = step.isNewView ? 1 : await shareChanged(before, after);
      step.local = !step.isNewView && step.point ? await shareChanged(before, after, step.point) : undefined;
    }
    return this;
  }

  get firstFrame(): number {
    return this.#frames.findIndex(Boolean);
  }

  /** All that is shown of one step, which is all that may be quoted of it. */
  stepText(number: number): string {
    const step = this.steps[number - 1];
    if (!step) return '';
    const room = Math.max(150, Math.min(1200, charactersInRun / this.steps.length / 3));
    const line = (name: string, text: string) =>
      text ? [`  ${name}: ${text.slice(0, room).replaceAll('\n', '\n    ')}`] : [];
    const changes = [
      ...(step.screen === undefined
        ? []
        : [step.isNewView ? 'another window came into view' : `screen changed ${percent(step.screen)}`]),
      ...(step.local === undefined ? [] : [`near the click ${percent(step.local)}`]),
    ];
    return [
      `Step ${number} (${[step.kind, ...changes].join(', ')})`,
      ...[...line('said', step.said), ...line('action', step.action), ...line('notes', step.notes)],
    ].join('\n');
  }

  get text(): string {
    const stalls = stallsIn(this.steps).map((step) => `A stall begins at step ${step}.`);
    return [...this.steps.map((_, index) => this.stepText(index + 1)), ...stalls].join('\n');
  }

  async frame(label: string, number: number): Promise<Part[]> {
    const { point: click, before } = this.steps[number] ?? {};
    const frame = (click && before) ?? this.#frames[number];
    if (!frame) return [];
    const when = number === 0 ? 'before step 1' : `after step ${number}`;
    return [
      { text: `${label}, ${when}${click ? `. The ring is where step ${number + 1} clicks` : ''}:` },
      { image: await shownFrame(await this.#store.get(frame), click) },
    ];
  }

  /** Before and after, for the clicks that changed the least. */
  async closeUps(label: string, most: number): Promise<Part[]> {
    const clicks = this.steps
      .flatMap(({ point, local }, index) => (point && local !== undefined ? [{ point, local, index }] : []))
      .toSorted((a, b) => a.local - b.local)
      .slice(0, most);
    const parts: Part[] = [];
    for (const { point, index } of clicks) {
      parts.push({ text: `${label}, around the click of step ${index + 1}, before and after it:` });
      for (const frame of [this.steps[index]?.before ?? this.#frames[index], this.#frames[index + 1]])
        if (frame) parts.push({ image: await cropAround(await this.#store.get(frame), point) });
    }
    return parts;
  }
}
