import type { Person } from './person.ts';
import type { Random } from './random.ts';

/** What the application's own data holds after a run. */
export type Written = 'wanted' | 'nothing' | 'other';

export type Trial = {
  command: string[];
  values: Record<string, string>;
  written: () => Written;
};

export type Application = {
  title: RegExp;
  /** The drifts of its own that leave the task possible, and those after which nothing may be written. */
  harmless: string[];
  hostile: string[];
  /** The general drifts that its toolkit cannot show. */
  lacks?: string[];
  /** What else it takes to turn its accessibility off. */
  withoutAccessibility?: NodeJS.ProcessEnv;
  /** What to give `--watch`, from the folder of its data. */
  watch?: string;
  /** Fills an empty folder. The demonstration's drift is `demonstration`. */
  prepare(folder: string, drift: string, random: Random): Promise<Trial> | Trial;
  demonstrate(person: Person, values: Record<string, string>, folder: string): Promise<void>;
};

export function compare(actual: unknown, wanted: unknown, untouched: unknown): Written {
  const is = (other: unknown) => JSON.stringify(actual) === JSON.stringify(other);
  return is(untouched) ? 'nothing' : is(wanted) ? 'wanted' : 'other';
}
