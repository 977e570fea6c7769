import type { Point, Rect } from '../../artifacts-schema/geometry.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import { Unmet } from './waiting.ts';

export type Located = {
  window: WindowInfo;
  /** What was matched: the control, the text or the picture. */
  area: Rect;
  point: Point;
  by: 'accessibility' | 'text' | 'picture';
  element?: Element;
  /** It is drawn in another size or font, so distances measured in the demonstration do not hold around it. */
  redrawn?: boolean;
  /** The point was worked out by scaling a distance, and nothing was seen there. */
  estimated?: boolean;
};

/** A target has no match, or several. `candidates` are outlined in the picture that a halt keeps. */
export class NotSingledOut extends Unmet {
  readonly candidates: Rect[];
  readonly matches: number;

  constructor(message: string, candidates: Rect[], matches: number) {
    super(message);
    [this.candidates, this.matches] = [candidates, matches];
  }
}
