import { join } from 'node:path';
import { type Rect, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { sceneOperations } from '../../artifacts-schema/operations/scene.ts';
import type { RunContext, stepOperations } from '../../artifacts-schema/operations/steps.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import type { Desktop } from '../desktop.ts';
import { inOrder } from '../../artifacts-schema/in-order.ts';
import { outlined } from '../perception/outline.ts';
import { decodePng, encodePng, type Pixels } from '../perception/pixels.ts';
import { type Drive, type Hands, Interrupted, Refused } from '../presence/hands.ts';
import { withoutSecrets } from '../secrets.ts';
import { captureWindow } from '../window-stack.ts';
import { expectEffect, takeBaseline } from './effects.ts';
import { checkGuard, Remediable } from './guard.ts';
import { GuardedStep } from './guarded-step.ts';
import { identityOf, Journal } from './journal.ts';
import { recognise } from './recognition.ts';
import { describeStranger, documentDigest, isBound, strangerIn, titlesIn } from './run-windows.ts';
import { handBack, survey } from './scene.ts';
import { defaultTimeoutMs, type Watch } from './session.ts';
import { Diverted, heedSigns } from './signs.ts';
import { reachStart } from './start-state.ts';
import { Hopeless, Unmet, unmetBy, waitFor } from './waiting.ts';
import { hasWholeDesktop, withWholeScreen } from './whole-screen.ts';

const noJournal = "The run's journal is missing from this desktop, so what it has done here is unknown.";
const screenCheckMs = 2000;
const cachedPictures = 256;

const secretsOf = ({ secrets, values }: RunContext) => secrets.map((name) => values[name] ?? '');

async function chooseStep(watch: Watch, steps: Step[]): Promise<string> {
  return waitFor(
    watch,
    Math.max(...steps.map(({ timeoutMs }) => timeoutMs ?? defaultTimeoutMs)),
    async () => {
      await heedSigns(watch);
      const looks = await Promise.all(
        steps.map(async (step) => ({ step, unmet: await unmetBy(checkGuard(watch, step)) })),
      );
      const passing = looks.filter(({ unmet }) => !unmet);
      const curable = looks.filter(
        ({ unmet }) => unmet instanceof Remediable && unmet.remedy.kind !== 'reopen',
      );
      const [ready, ...others] = passing.length > 0 ? passing : curable;
      if (ready && others.length === 0) return ready.step.id;
      if (ready)
        throw new Unmet(
          `The screen fits ${[ready, ...others].map(({ step }) => step.id).join(' and ')} alike.`,
        );
      throw new Unmet(looks.map(({ step, unmet }) => `${step.id}: ${unmet?.message}`).join(' '));
    },
  );
}

async function catchUp(watch: Watch): Promise<void> {
  const window = (await watch.desktop.windows()).find((candidate) => isBound(watch, candidate));
  if (window) await watch.desktop.caughtUp(window, watch.signal);
}

/** The run's topmost window, or the stranger that stands over it. */
async function frameOf(watch: Watch, candidates: Rect[]): Promise<Pixels | undefined> {
  const stack = await watch.desktop.windows();
  const window =
    strangerIn(watch, stack) ?? stack.find((candidate) => isBound(watch, candidate) && !candidate.minimized);
  const frame = window && (await captureWindow(watch.desktop, stack, window));
  if (!frame || candidates.length === 0) return frame;
  return outlined(
    frame,
    candidates.map((area) => relativeTo(area, window.bounds)),
  );
}

/** `folder` is private to the user and the desktop, and outlives the agent. */
export function createStepHandlers({
  desktop,
  drive,
  folder,
}: {
  desktop: Desktop;
  drive: Drive;
  folder: string;
}): Handlers<typeof stepOperations & typeof sceneOperations> {
  const pathOf = (run: string) => join(folder, 'journals', `${run}.jsonl`);
  const pictures = new Map<string, Promise<Pixels>>();
  // A retry can arrive while the attempt that timed out is still acting, and must see what that one journals.
  const inTurn = inOrder();

  function watchFor(context: RunContext, signal: AbortSignal): Watch | undefined {
    const journal = Journal.load(pathOf(context.run));
    for (const hash of [...pictures.keys()].slice(0, -cachedPictures)) pictures.delete(hash);
    const picture = (hash: string) => {
      const png = context.pictures[hash];
      const pixels = pictures.get(hash) ?? (png && decodePng(png));
      if (!pixels) throw new Hopeless('A picture that it needs was not sent with the step.');
      pictures.set(hash, pixels);
      return pixels;
    };
    if (!journal) return undefined;
    const seen = hasWholeDesktop({ journal }) ? withWholeScreen(desktop) : desktop;
    return { ...context, desktop: seen, journal, signal, picture };
  }

  function requireWatch(context: RunContext, { signal }: Hands): Watch {
    const watch = watchFor(context, signal);
    if (!watch) throw new Hopeless(noJournal);
    return watch;
  }

  /** Runs `work` with the hands, and turns what stops it into a reply that holds no secret. */
  async function driving<T extends object>(
    context: RunContext,
    signal: AbortSignal,
    work: (hands: Hands) => Promise<T>,
  ) {
    const hide = <Reply>(reply: Reply) => withoutSecrets(reply, secretsOf(context), ['reason']);
    try {
      const reply = await drive(context.lease, signal, work);
      return 'reason' in reply ? hide(reply) : reply;
    } catch (error) {
      if (error instanceof Unmet || error instanceof Refused)
        return hide({ status: 'halted', reason: error.message } as const);
      if (error instanceof Diverted) return { status: 'diverted', to: error.to } as const;
      if (error instanceof Interrupted)
        return { status: 'interrupted', interruption: error.interruption } as const;
      throw error;
    }
  }

  return {
    begin: ({ context, ...request }, { signal }) =>
      inTurn(() =>
        driving(context, signal, async (hands) => {
          if (!Journal.load(pathOf(context.run))) {
            const windows = (await desktop.windows()).map(identityOf);
            await Journal.create(pathOf(context.run), { bindings: {}, windows });
          }
          await reachStart({ ...requireWatch(context, hands), hands }, request);
          return { status: 'done' } as const;
        }),
      ),

    choose: ({ context, steps }, { signal }) =>
      driving(context, signal, async (hands) => {
        return { status: 'done', step: await chooseStep(requireWatch(context, hands), steps) } as const;
      }),

    lookForSigns: ({ context }, { signal }) =>
      driving(context, signal, async (hands) => {
        const watch = requireWatch(context, hands);
        await catchUp(watch);
        await heedSigns(watch, false);
        return { status: 'done' } as const;
      }),

    recognise: ({ context, ...request }, { signal }) =>
      driving(context, signal, async (hands) => {
        const watch = requireWatch(context, hands);
        await catchUp(watch);
        await heedSigns(watch, false);
        return { status: 'done', found: await recognise(watch, request) } as const;
      }),

    step: (request, { signal }) =>
      inTurn(async () => {
        const { context } = request;
        const step = new GuardedStep(request);
        const watch = watchFor(context, signal);
        if (!watch) {
          const status = request.step.commits ? 'unknown' : 'halted';
          return {
            verdict: { status, reason: noJournal },
            report: { ...step.report, sent: true },
            frames: {},
          };
        }
        step.recall(watch);
        const verdict = await driving(context, signal, (hands) =>
          step.run({ ...watch, hands, signal: hands.signal }),
        );
        if (verdict.status === 'interrupted' && verdict.interruption.kind === 'paused') {
          const stack = await desktop.windows();
          const commitAhead = request.commitAhead && (await takeBaseline(watch, stack, request.commitAhead));
          watch.journal.note({ kind: 'paused', titles: titlesIn(watch, stack, documentDigest), commitAhead });
        }
        const last = watch.journal.exposed ? undefined : await frameOf(watch, step.candidates);
        const [before, after] = watch.journal.exposed
          ? []
          : await Promise.all([step.pngBefore, last && encodePng(last)]);
        const report = withoutSecrets(step.report, secretsOf(context), [
          'window',
          ...Object.keys(step.report.read ?? {}),
        ]);
        return { verdict, report, frames: { before, after } };
      }),

    survey: ({ context, prefix, wholeDesktop }, { signal }) =>
      driving(context, signal, async (hands) => {
        return {
          status: 'done',
          scene: await survey({ ...requireWatch(context, hands), hands }, prefix, wholeDesktop),
        } as const;
      }),

    handBack: ({ context, onlyIf }, { signal }) =>
      driving(context, signal, async (hands) => {
        await handBack(requireWatch(context, hands), onlyIf);
        return { status: 'done' } as const;
      }),

    async checkScreen({ context, shows }, { signal }) {
      const watch = watchFor(context, signal);
      if (!watch) return { shown: shows.map(() => ({ passed: false, detail: noJournal })) };
      const shown = [];
      for (const effect of shows) {
        const unmet = await unmetBy(
          waitFor(watch, screenCheckMs, async () => expectEffect(watch, await desktop.windows(), effect)),
        );
        shown.push({ passed: !unmet, detail: unmet?.message ?? 'The screen shows it.' });
      }
      await catchUp(watch);
      const stranger = strangerIn(watch, await desktop.windows());
      const reply = { shown, surprise: stranger && (await describeStranger(watch, stranger)) };
      return withoutSecrets(reply, secretsOf(context), ['detail', 'surprise']);
    },

    async forget({ run }) {
      await Journal.remove(pathOf(run));
      return {};
    },
  };
}
