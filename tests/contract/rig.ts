import type { Point, Rect } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop } from '../../targets/desktop.ts';

/**
 * A focused window with a File menu that holds Save; the fields `name` (focused), `pin` and `notes`; the buttons
 * `save`, `ask` (opens the dialog Question), `stall` and `void` (disabled); the check box `urgent`; a `list` of
 * Row 1 to Row 500; and a `canvas` in #336699.
 */
export type Form = {
  window: WindowInfo;
  /** `events` are such as `saved`, and from the canvas `left down 5,7 Control`, `left double 5,7` and `wheel -1`. */
  read(): Promise<{
    pid: number;
    texts: Record<string, string>;
    places: Record<string, Rect>;
    events: string[];
  }>;
  close(): Promise<void>;
};

export type Rig = {
  open(): Promise<Desktop>;
  openForm(): Promise<Form>;
  person: { click(at: Point): Promise<void>; press(...keys: string[]): Promise<void> };
  stop(): Promise<void>;
};

/** What a backend may be unable to show on its rig. */
export type Feature =
  'windows' | 'keyboard' | 'accessibility' | 'menus' | 'person' | 'holdPresses' | 'claim' | 'indicator';
