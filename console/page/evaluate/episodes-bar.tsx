import type { Counts } from '../../../artifacts-schema/evaluation.ts';
import { t, term } from '../language.ts';
import { toneOf } from '../parts/states.tsx';

/** The share of each verdict. What is left blank has not been run. */
export function EpisodesBar({ counts: { scheduled, notRun, ...ended } }: { counts: Counts }) {
  return (
    <span class="row unbroken">
      <span class="shares">
        {Object.entries(ended).map(([verdict, count]) => (
          <i
            class={toneOf(verdict)}
            style={{ width: `${(100 * count) / scheduled}%` }}
            title={`${term(verdict)}: ${count}`}
          />
        ))}
      </span>
      {t('{passed} passed, {ended} of {scheduled} run', { ...ended, ended: scheduled - notRun, scheduled })}
    </span>
  );
}
