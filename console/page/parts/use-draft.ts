import { useState } from 'preact/hooks';

/** A form's values. `bind` gives a field its `value` and `onChange`. */
export function useDraft<Draft extends object>(initial: Draft) {
  const [draft, setDraft] = useState(initial);
  const bind = <Key extends keyof Draft>(key: Key) => ({
    value: draft[key],
    onChange: (value: Draft[Key]) => setDraft((last) => ({ ...last, [key]: value })),
  });
  return [draft, bind] as const;
}
