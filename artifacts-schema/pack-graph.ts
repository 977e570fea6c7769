import type { Pack } from './pack.ts';
import type { Remedy, Sign, Step } from './step.ts';

export const routineKinds = ['interruption', 'log-in', 'abandon', 'remedy', 'look-up'] as const;
export type RoutineKind = (typeof routineKinds)[number];

type Graph = Pick<Pack, 'transitions' | 'goals'>;

/** A look-up has no sign: it follows success. Nor has a remedy, which follows a step that failed. */
export type Routine = { kind: RoutineKind; entry: string; sign?: Sign; remedy?: Remedy };

export function routinesOf({ routines }: Pick<Pack, 'routines'>): Routine[] {
  const signed = (kind: RoutineKind, signs: Sign[] = []) =>
    signs.map((sign) => ({ kind, entry: sign.to, sign }));
  return [
    ...signed('log-in', routines.logIn),
    ...signed('interruption', routines.interruptions),
    ...signed('abandon', routines.abandon),
    ...(routines.remedies ?? []).map((remedy) => ({ kind: 'remedy' as const, entry: remedy.to, remedy })),
    ...(routines.lookUp === undefined ? [] : [{ kind: 'look-up' as const, entry: routines.lookUp }]),
  ];
}

export const taskEntries = ({ start, atStart = [] }: Pack): string[] => [
  start,
  ...atStart.map(({ to }) => to),
];

export const statesAfter = ({ to, otherwise = [] }: Pick<Step, 'to' | 'otherwise'>): string[] => [
  to,
  ...otherwise.map((sign) => sign.to),
];

/** The states that can be reached from `entries`, those included. */
export function statesFrom({ transitions, goals = [] }: Graph, entries: string[]): Set<string> {
  const leaving = Map.groupBy([...transitions, ...goals], ({ from }) => from);
  const reached = new Set(entries);
  for (const state of reached)
    for (const next of (leaving.get(state) ?? []).flatMap(statesAfter)) reached.add(next);
  return reached;
}

export function stepsFrom(pack: Graph, entries: string[]): Step[] {
  const reached = statesFrom(pack, entries);
  return pack.transitions.filter(({ from }) => reached.has(from));
}
