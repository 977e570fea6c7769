import { setTimeout as pause } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { SetUpStep } from '../../artifacts-schema/task.ts';
import type { Command, Machine, Ran } from '../../targets/client/machine.ts';
import {
  commandShape,
  describeCommand,
  exists,
  failureOf,
  Flag,
  hasProgram,
  python,
  runInstalled,
} from './commands.ts';
import { fetchSource, type Visit } from './site.ts';

type StepKind = { parameters: z.ZodType; take: (visit: Visit, parameters: unknown) => Promise<unknown> };

const step = <T>(
  parameters: z.ZodType<T>,
  take: (visit: Visit, parameters: T) => Promise<unknown>,
): StepKind => ({
  parameters,
  take: (visit, given) => take(visit, parameters.parse(given)),
});

const patienceMs = 120_000;
const Path = z.string().min(1);
const OnePath = z.strictObject({ path: Path });
const Window = z
  .strictObject({ window_name: z.string(), strict: Flag, by_class: Flag })
  .transform(({ window_name: name, strict, by_class: byClass }) => ({ name, strict, byClass }));
const Until = z.strictObject({ returncode: z.int(), stdout: z.string(), stderr: z.string() }).partial();

async function eventually(holds: () => Promise<boolean>, everyMs: number): Promise<boolean> {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await pause(everyMs))
    if (await holds()) return true;
  return false;
}

async function filledIn(machine: Machine, { command, shell }: Command): Promise<Command> {
  const words = [command].flat();
  if (!words.some((word) => /\{(SCREEN|CLIENT)_/.test(word))) return { command, shell };
  const { width, height } = await machine.screenSize();
  const values = new Map<string, string | number>([
    ['{CLIENT_PASSWORD}', machine.password],
    ['{SCREEN_WIDTH}', width],
    ['{SCREEN_HEIGHT}', height],
    ['{SCREEN_WIDTH_HALF}', width >> 1],
    ['{SCREEN_HEIGHT_HALF}', height >> 1],
  ]);
  const fill = (word: string) => word.replace(/\{\w+\}/g, (name) => String(values.get(name) ?? name));
  return { command: typeof command === 'string' ? fill(command) : command.map(fill), shell };
}

const meets = (ran: Ran, { returncode, stdout, stderr }: z.infer<typeof Until>) =>
  ran.code === returncode ||
  (stdout !== undefined && ran.stdout.includes(stdout)) ||
  (stderr !== undefined && ran.stderr.includes(stderr));

function complain({ strict, warnings }: Visit, failure: string): void {
  if (strict) throw new Error(failure);
  warnings.push(failure);
}

const execute = step(
  z.strictObject({ ...commandShape, stdout: z.string(), stderr: z.string(), until: Until }).partial({
    stdout: true,
    stderr: true,
    until: true,
  }),
  async (visit, { stdout, stderr, until = {}, ...given }) => {
    const command = await filledIn(visit.machine, given);
    async function attempt(): Promise<boolean> {
      const ran = await runInstalled(visit.machine, command);
      if (stdout) visit.saved.set(stdout, ran.stdout);
      if (stderr) visit.saved.set(stderr, ran.stderr);
      if (Object.keys(until).length > 0) return meets(ran, until);
      if (ran.code !== 0) complain(visit, failureOf(given, ran));
      return true;
    }
    if (!(await eventually(attempt, 300)))
      throw new Error(`\`${describeCommand(given)}\` never met its "until".`);
  },
);

const launch = step(z.strictObject(commandShape), async ({ machine }, { command, shell }) => {
  const words = typeof command === 'string' && !shell ? command.trim().split(/\s+/) : command;
  const [program] = shell ? [] : [words].flat();
  // Windows also starts programs that are not on the path.
  if (program && machine.system === 'linux' && !(await hasProgram(machine, program)))
    throw new Error(`${program} is not installed. Install it.`);
  await machine.launch({ command: words, shell });
});

async function copyIn(visit: Visit, files: { source: string; path: string }[]): Promise<void> {
  for (const { source, path } of files) await visit.machine.putFile(path, await fetchSource(visit, source));
}

export const stepKinds = new Map<string, StepKind>(
  Object.entries({
    execute,
    command: execute,
    launch,
    open: step(OnePath, async (visit, { path }) => {
      if (await exists(visit.machine, path)) await visit.machine.open(path);
      else complain(visit, `There is no ${path} to open.`);
    }),
    sleep: step(z.strictObject({ seconds: z.number().min(0).max(600) }), (_, { seconds }) =>
      pause(seconds * 1000),
    ),
    download: step(
      z.strictObject({ files: z.array(z.object({ url: Path, path: Path })) }),
      (visit, { files }) =>
        copyIn(
          visit,
          files.map(({ url, path }) => ({ source: url, path })),
        ),
    ),
    upload_file: step(
      z.strictObject({ files: z.array(z.object({ local_path: Path, path: Path })) }),
      (visit, { files }) =>
        copyIn(
          visit,
          files.map(({ local_path, path }) => ({ source: local_path, path })),
        ),
    ),
    create_folder: step(OnePath, ({ machine }, { path }) =>
      python(machine, 'os.makedirs(sys.argv[1], exist_ok=True)', path),
    ),
    create_file: step(OnePath.extend({ content: z.string().default('') }), ({ machine }, { path, content }) =>
      machine.putFile(path, Buffer.from(content)),
    ),
    activate_window: step(Window, async (visit, window) => {
      const activate = () => visit.machine.activateWindow(window);
      // In set-up, its application may still be starting.
      if (!(await (visit.strict ? eventually(activate, 25) : activate())))
        complain(visit, `No window is named "${window.name}".`);
    }),
    close_window: step(Window, ({ machine }, window) => machine.closeWindow(window)),
  }),
);

const waitsForApplication = new Set(['launch', 'open', 'sleep', 'activate_window']);

/** Gives the time that went on waiting for applications. */
export async function takeSteps(visit: Visit, part: 'config' | 'postconfig'): Promise<number> {
  const steps: SetUpStep[] = visit.task[part];
  let applicationMs = 0;
  for (const [index, { type, parameters }] of steps.entries()) {
    const began = performance.now();
    await stepKinds
      .get(type)
      ?.take(visit, parameters)
      .catch((error: unknown) => {
        throw new Error(
          `${visit.task.id}: step ${index + 1} of ${part} (${type}) failed. ${messageOf(error)}`,
        );
      });
    if (waitsForApplication.has(type)) applicationMs += performance.now() - began;
  }
  return applicationMs;
}
