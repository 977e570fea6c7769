import { AppWindow, LayoutGrid } from 'lucide-preact';
import type { WindowInfo } from '../../../artifacts-schema/screen.ts';
import { useAnswer } from '../api.ts';
import { t } from '../language.ts';
import { choosable, onArrows } from '../parts/choosing.tsx';
import { Loaded } from '../parts/states.tsx';

function Thumbnail({ target, window: { bounds, minimized } }: { target: string; window: WindowInfo }) {
  const { value } = useAnswer('thumbnail', { target, area: bounds });
  return <span class="thumbnail">{value && !minimized ? <img src={value} alt="" /> : <AppWindow />}</span>;
}

type Props = { target: string; value: string; onChange: (id: string) => void };

/** `value` is a window's id, or blank for all of them. */
export const WindowPicker = ({ target, value, onChange }: Props) => (
  <Loaded answer={useAnswer('windows', { target })}>
    {(windows) => (
      <div class="thumbnails" role="listbox" aria-label={t('Window')} onKeyDown={onArrows}>
        <button {...choosable(value === '', () => onChange(''))}>
          <span class="thumbnail">
            <LayoutGrid />
          </span>
          <b>{t('Every application')}</b>
          <small>{t('For a task that spans several')}</small>
        </button>
        {windows
          .filter(({ kind }) => kind === 'main' || kind === 'dialog')
          .map((window) => (
            <button key={window.id} {...choosable(value === window.id, () => onChange(window.id))}>
              <Thumbnail target={target} window={window} />
              <b>{window.title}</b>
              <small>{window.application}</small>
            </button>
          ))}
      </div>
    )}
  </Loaded>
);
