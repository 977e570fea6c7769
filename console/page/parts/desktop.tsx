import { type RequestOf, useAnswer } from '../api.ts';
import { t } from '../language.ts';
import { TextField } from './fields.tsx';
import { Enlarge } from './frame.tsx';
import { Spinner } from './states.tsx';

const liveMs = 400;

export function LiveView({ of, isEnlarged = false }: { of: RequestOf<'live'>; isEnlarged?: boolean }) {
  const { value, error } = useAnswer('live', of, () => liveMs);
  return (
    <div class="screen muted">
      {value?.picture && !error ? (
        <div class="frame">
          <img src={value.picture} alt={t('Live view')} />
          {!isEnlarged && (
            <Enlarge label={t('Live view')}>
              <LiveView of={of} isEnlarged />
            </Enlarge>
          )}
        </div>
      ) : (
        (error ?? (value ? t('This desktop is not connected.') : <Spinner />))
      )}
    </div>
  );
}

export const lastTarget = (): string => sessionStorage.getItem('target') ?? 'local';

export function TargetField({
  value,
  onChange,
  hint,
}: {
  value: string;
  onChange: (target: string) => void;
  hint?: string;
}) {
  const known = useAnswer('targets', {}).value?.all ?? [];
  function choose(target: string): void {
    sessionStorage.setItem('target', target);
    onChange(target);
  }
  return (
    <div class="stack tight">
      <TextField
        label={t('Desktop')}
        value={value}
        onChange={choose}
        placeholder="ssh://user@host"
        hint={hint}
        required
      />
      <div class="row">
        {known.map((target) => (
          <button type="button" class="chip" aria-pressed={target === value} onClick={() => choose(target)}>
            {target}
          </button>
        ))}
      </div>
    </div>
  );
}
