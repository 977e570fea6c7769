import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { RequestOf } from '../../artifacts-schema/operations/operation.ts';
import type { stepOperations } from '../../artifacts-schema/operations/steps.ts';
import type { LaunchCommand, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { WindowEvidence } from '../../artifacts-schema/target.ts';
import { anyText } from '../../artifacts-schema/template.ts';
import { identityOf, processOf } from './journal.ts';
import { pressKey } from './perform.ts';
import { candidatesFor, describeEvidence, describeWindow, fitsWindow, isBound } from './run-windows.ts';
import type { Session } from './session.ts';
import { heedRoutines } from './signs.ts';
import { Hopeless, Unmet, waitFor } from './waiting.ts';

type Request = Omit<RequestOf<typeof stepOperations.begin>, 'context'>;

const launchTimeoutMs = 60_000;
/** A launcher that has exited may have handed over to a process that is already running. */
const handOverMs = 10_000;
const dismissTimeoutMs = 3000;

/** Starts an application that outlives the agent, and waits for a window that fits, or for a routine's sign. */
async function launch(
  session: Session,
  evidence: WindowEvidence,
  { command, directory }: LaunchCommand,
  env: Request['environment'],
): Promise<WindowInfo> {
  const { desktop, values } = session;
  const old = new Set((await desktop.windows()).map(({ id }) => id));
  const [program = '', ...args] = command;
  const cwd = directory !== undefined && existsSync(directory) ? directory : undefined;
  let failure: string | undefined;
  let deadline = Infinity;
  spawn(program, args, { cwd, env, detached: true, stdio: 'ignore' })
    .on('error', (error) => (failure = error.message))
    .on('exit', (code) => {
      if (code) failure = `it exited with status ${code}`;
      deadline = performance.now() + handOverMs;
    })
    .unref();
  return waitFor(session, launchTimeoutMs, async () => {
    const stack = await desktop.windows();
    await heedRoutines(session, stack);
    const fresh = stack.filter(({ id, application }) => !old.has(id) && application === evidence.application);
    // An application that runs only once answers with a new tab in the window that it has.
    const window = stack.find(
      (candidate) => !isBound(session, candidate) && fitsWindow(evidence, values, candidate),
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

const missingStartWindows = (session: Session, stack: WindowInfo[]) =>
  Object.entries(session.windows).filter(
    ([name, { origin }]) => origin === 'start' && candidatesFor(session, stack, name).length === 0,
  );

/** A window that shows another document is left alone. Returns the windows that are still missing. */
async function bindOpenWindows(session: Session): Promise<[string, WindowEvidence][]> {
  const stack = await session.desktop.windows();
  for (const [name, evidence] of missingStartWindows(session, stack)) {
    const open = stack.filter(
      (window) => fitsWindow(evidence, session.values, window) && !isBound(session, window),
    );
    if (open.length > 1 && !evidence.titles.includes(anyText)) {
      throw new Hopeless(
        `${open.length} open windows match ${describeEvidence(evidence)}. Close all but the one to use.`,
      );
    }
    if (open[0]) session.journal.note({ kind: 'bound', window: name, id: identityOf(open[0]) });
  }
  return missingStartWindows(session, stack);
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** No window will come of an application that died as the run logged in to it, and it is launched again. */
function awaitWindowBehindLogIn(session: Session, application: string): Promise<void> {
  return waitFor(session, launchTimeoutMs, async () => {
    const [name = '', missing] =
      (await bindOpenWindows(session)).find(([, other]) => other.application === application) ?? [];
    if (!missing) return;
    await heedRoutines(session, await session.desktop.windows());
    const pid = processOf(session.journal.bindings.get(name));
    if (pid && hasEnded(pid)) return;
    throw new Unmet(`It logged in, and ${describeEvidence(missing)} did not open.`);
  });
}

/** Binds the windows that a run starts with, launching applications as needed. A routine may be due first. */
export async function reachStart(session: Session, request: Request): Promise<void> {
  const { desktop, journal } = session;
  await bindOpenWindows(session);
  await heedRoutines(session, await desktop.windows());
  if (request.abandon) await abandonLeftovers(session);
  const loggedInTo = request.loggedIn && session.windows[journal.finished.at(-1)?.window ?? '']?.application;
  if (loggedInTo) await awaitWindowBehindLogIn(session, loggedInTo);
  for (const [name, evidence] of await bindOpenWindows(session)) {
    if (!(await bindOpenWindows(session)).some(([missing]) => missing === name)) continue;
    const command = new Map(Object.entries(request.launch)).get(evidence.application);
    if (!command)
      throw new Hopeless(
        `It needs ${describeEvidence(evidence)}. Open it, or add routines.launch to the pack.`,
      );
    const id = identityOf(await launch(session, evidence, command, request.environment));
    journal.note({ kind: 'bound', window: name, id });
  }
  journal.note({ kind: 'started', windows: (await desktop.windows()).map(identityOf) });
}

/** Cancels the menus and dialogs that stand over the pack's windows, topmost first. */
async function abandonLeftovers(session: Session): Promise<void> {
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
    await heedRoutines(session, await desktop.windows());
  }
}
