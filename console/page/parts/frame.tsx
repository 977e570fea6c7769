import type { ComponentChildren } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { Point, Rect, Size } from '../../../artifacts-schema/geometry.ts';
import { t } from '../language.ts';
import { askChoice } from './questions.tsx';
import { Sources } from './sources.ts';

type Props = { hash?: Hash; label: string; outline?: Rect; onPick?: (point: Point) => void };

const nudges: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

function placed({ x, y, width = 0, height = 0 }: Point & Partial<Size>, size: Size) {
  const [across, down] = [100 / size.width, 100 / size.height];
  return {
    left: `${x * across}%`,
    top: `${y * down}%`,
    width: `${width * across}%`,
    height: `${height * down}%`,
  };
}

/** Takes a point from a click, or from the arrows and Enter. */
function Picker({ size, label, onPick }: { size: Size; label: string; onPick: (point: Point) => void }) {
  const [point, setPoint] = useState({ x: size.width >> 1, y: size.height >> 1 });
  function onKeyDown(event: KeyboardEvent): void {
    const [nudge, stride] = [nudges[event.key], event.shiftKey ? 40 : 8];
    if (!nudge) return;
    event.preventDefault();
    const within = (at: number, length: number) => Math.max(0, Math.min(length - 1, at));
    setPoint({
      x: within(point.x + nudge.x * stride, size.width),
      y: within(point.y + nudge.y * stride, size.height),
    });
  }
  function onClick({ detail, clientX, clientY, currentTarget }: MouseEvent): void {
    const box = (currentTarget as Element).getBoundingClientRect();
    const scale = size.width / box.width;
    onPick(
      detail === 0
        ? point
        : { x: Math.round((clientX - box.x) * scale), y: Math.round((clientY - box.y) * scale) },
    );
  }
  return (
    <button
      class="picker"
      aria-label={t('Point at the text in: {label}', { label })}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <i style={placed(point, size)} />
    </button>
  );
}

/** Lies over a picture, and shows `children` in a dialog. */
export const Enlarge = ({ label, children }: { label: string; children: ComponentChildren }) => (
  <button
    type="button"
    class="enlarge"
    aria-label={t('Enlarge: {label}', { label })}
    onClick={() => void askChoice(label, children, [])}
  />
);

/** A picture of a window. `outline` is in the picture's own pixels. */
export function Frame({ hash, label, outline, onPick }: Props) {
  const sources = useContext(Sources);
  const [loaded, setLoaded] = useState<{ source: string; size?: Size }>();
  const source = hash && sources.picture(hash);
  const size = loaded?.source === source ? loaded?.size : undefined;
  if (!source || (loaded?.source === source && !size))
    return <div class="screen muted">{t('No picture')}</div>;
  const marked = size && outline && <i class="outline" style={placed(outline, size)} />;
  return (
    <div class="screen">
      <div class="frame">
        <img
          src={source}
          alt={label}
          onLoad={({ currentTarget: { naturalWidth: width, naturalHeight: height } }) =>
            setLoaded({ source, size: { width, height } })
          }
          onError={() => setLoaded({ source })}
        />
        {marked}
        {size && !onPick && (
          <Enlarge label={label}>
            <div class="frame">
              <img src={source} alt={label} />
              {marked}
            </div>
          </Enlarge>
        )}
        {size && onPick && <Picker size={size} label={label} onPick={onPick} />}
      </div>
    </div>
  );
}

/** Side by side, each under its label. */
export const Figures = ({ frames }: { frames: Props[] }) => (
  <div class="pair">
    {frames.map((frame) => (
      <figure>
        <figcaption>{frame.label}</figcaption>
        <Frame {...frame} />
      </figure>
    ))}
  </div>
);
