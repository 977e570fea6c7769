import type { Rect } from '../../artifacts-schema/geometry.ts';
import type { Baseline } from '../../artifacts-schema/journal.ts';
import type { Pixels } from '../perception/pixels.ts';
import type { Located } from './located.ts';

/** The screen before a step. `frame` is its window, and is lost with the agent; `ignore` is the control acted on. */
export type Before = { baseline: Baseline; frame?: Pixels; ignore?: Rect; spot?: Located; commits?: boolean };
