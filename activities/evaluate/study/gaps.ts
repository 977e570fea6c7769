import { UsageError } from '../../../artifacts-schema/errors.ts';
import { type Gap, type GapCode, severities } from '../../../artifacts-schema/study/manifest.ts';

type Where = { task?: string; condition?: string };

/** Something that a well-formed study lacks. It goes into the readiness report, and planning goes on. */
export class Lack extends Error {
  readonly code: GapCode;

  constructor(code: GapCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** For `catch`: here, what would refuse a command is only a gap. */
export const asLack =
  (code: GapCode) =>
  (error: unknown): never => {
    throw error instanceof UsageError ? new Lack(code, error.message) : error;
  };

const order = ['blocker', 'gap', 'note'];

/** One entry for each thing that is wrong, with all the tasks and conditions that it touches. */
export class Gaps {
  readonly #found = new Map<
    string,
    { code: GapCode; message: string; tasks: Set<string>; conditions: Set<string> }
  >();

  add(code: GapCode, message: string, { task, condition }: Where = {}): void {
    const key = `${code} ${message}`;
    const gap = this.#found.get(key) ?? { code, message, tasks: new Set(), conditions: new Set() };
    if (task !== undefined) gap.tasks.add(task);
    if (condition !== undefined) gap.conditions.add(condition);
    this.#found.set(key, gap);
  }

  /** Nothing if `work` found a `Lack`. */
  async noting<T>(where: Where, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Lack)) throw error;
      this.add(error.code, error.message, where);
      return undefined;
    }
  }

  /** The worst first. */
  get all(): Gap[] {
    return Array.from(this.#found.values(), ({ code, message, tasks, conditions }) => ({
      ...{ code, severity: severities[code], message, tasks: [...tasks], conditions: [...conditions] },
    })).toSorted((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
  }
}
