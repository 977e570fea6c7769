import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import type { TraceEvent } from '../../artifacts-schema/trace.ts';
import type { Pixels } from '../perception/pixels.ts';

/** A `View` that is still in memory. */
export type Sight = { window: WindowInfo; pixels?: Pixels; elements?: Element[]; appearedAfter?: number };

export type Scene = { id: number; timeMs: number; kind: 'scene'; sights: Sight[] };

/** A trace event that has not yet been checked for secrets, and so must not be written anywhere. */
export type Draft = Exclude<TraceEvent, { kind: 'scene' }> | Scene;

export type InputDraft = Extract<Draft, { kind: 'input' }>;

export const sightOf = (sights: Sight[] | undefined, window: WindowInfo | undefined): Sight | undefined =>
  sights?.find((sight) => sight.window.id === window?.id && sight.window.pid === window.pid);
