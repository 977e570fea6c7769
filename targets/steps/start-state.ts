import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { LaunchCommand, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { WindowEvidence } from '../../artifacts-schema/target.ts';
import { anyText } from '../../artifacts-schema/template.ts';
import { pressKey } from './perform.ts';
import { describeEvidence, describeWindow, fitsWindow } from './run-windows.ts';
import type { Session } from './session.ts';
import { Hopeless, Unmet, waitFor } from './waiting.ts';

type Starting = Omit<Session, 'journal' | 'picture'> & { environment?: Record<string, string> };

const launchTimeoutMs = 60_000;
/** A launcher that has exited may have handed over to a process that is already running. */
const handOverMs = 10_000;
const dismissTimeoutMs = 3000;

/** Starts an application that outlives the agent, and waits for a window that fits. */
async function launch(
  session: Starting,
  evidence: WindowEvidence,
  { command, directory }: LaunchCommand,
  taken: string[],
): Promise<WindowInfo> {
  const { desktop, values } = session;
  const old = new Set((await desktop.windows()).map(({ id }) => id));
  const [program = '', ...args] = command;
  const cwd = directory !== undefined && existsSync(directory) ? directory : undefined;
  let failure: string | undefined;
  let deadline = Infinity;
  spawn(program, args, { cwd, env: session.environment, detached: true, stdio: 'ignore' })
    .on('error', (error) => (failure = error.message))
    .on('exit', (code) => {
      if (code) failure = `it exited with status ${code}`;
      deadline = performance.now() + handOverMs;
    })
    .unref();
  return waitFor(session, launchTimeoutMs, async () => {
    const stack = await desktop.windows();
    const fresh = stack.filter(({ id, application }) => !old.has(id) && application === evidence.application);
    // An application that runs only once answers with a new tab in the window that it has.
    const window = stack.find(
      (candidate) => !taken.includes(candidate.id) && fitsWindow(evidence, values, candidate),
    );
    if (window) return window;
    if (failure)
      throw new Hopeless(
        `It could not launch ${command.join(' ')}: ${failure}. Correct routines.launch in the pack.`,
      );
    const instead = fresh[0] ? `, but ${describeWindow(fresh[0])} did` : '';
    const message = `It launched ${program}, and ${describeEvidence(evidence)} did not open${instead}. Open it as it was when the demonstration began.`;
    throw performance.now() > deadline ? new Hopeless(message) : new Unmet(message);
  });
}

/** Binds the windows that a run starts with. One that shows another document is left alone, and a new one launched. */
export async function findStartWindows(
  session: Starting,
  commands: Record<string, LaunchCommand>,
): Promise<Record<string, string>> {
  const bindings: Record<string, string> = {};
  for (const [name, evidence] of Object.entries(session.windows)) {
    if (evidence.origin !== 'start') continue;
    const open = (await session.desktop.windows()).filter(
      (window) =>
        fitsWindow(evidence, session.values, window) && !Object.values(bindings).includes(window.id),
    );
    if (open.length > 1 && !evidence.titles.includes(anyText)) {
      throw new Hopeless(
        `${open.length} open windows match ${describeEvidence(evidence)}. Close all but the one to use.`,
      );
    }
    const command = Object.hasOwn(commands, evidence.application)
      ? commands[evidence.application]
      : undefined;
    const window =
      open[0] ?? (command && (await launch(session, evidence, command, Object.values(bindings))));
    if (!window)
      throw new Hopeless(
        `It needs ${describeEvidence(evidence)}. Open it, or add routines.launch to the pack.`,
      );
    bindings[name] = window.id;
  }
  return bindings;
}

/** Cancels the menus and dialogs that stand over the pack's windows, topmost first. */
export async function abandonLeftovers(session: Starting): Promise<void> {
  const { desktop, hands, values } = session;
  const known = Object.values(session.windows);
  const isLeftover = (window: WindowInfo) =>
    ['popup', 'dialog'].includes(window.kind) &&
    known.some(({ application }) => application === window.application) &&
    !known.some((evidence) => evidence.origin !== 'step' && fitsWindow(evidence, values, window));
  for (let left = 10; left > 0; left--) {
    const window = (await desktop.windows()).find(isLeftover);
    if (!window) return;
    await hands.ready(window);
    if (window.kind === 'dialog') {
      await hands.activate(window);
      await waitFor(session, dismissTimeoutMs, async () => {
        if ((await desktop.focusedWindow()) !== window.id)
          throw new Unmet(`${describeWindow(window)} does not take the focus.`);
      });
    }
    await pressKey(hands, 'Escape');
    await waitFor(session, dismissTimeoutMs, async () => {
      if ((await desktop.windows()).some(({ id }) => id === window.id))
        throw new Unmet(`Escape does not close ${describeWindow(window)}. Close it.`);
    });
  }
}
