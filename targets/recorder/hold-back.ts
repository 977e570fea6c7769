import type { Element } from '../../artifacts-schema/screen.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { secretMark } from '../../artifacts-schema/trace.ts';
import { prints } from '../perception/typed-text.ts';
import { type Aftermath, type Burst, fieldsOf, holdersOf, isMasked, openBurst } from './burst.ts';
import { type Draft, type InputDraft, type Sight, sightOf } from './draft.ts';
import type { Publisher } from './publisher.ts';

type Piece = { text: string } | { secret: string | undefined };
type Closed = Burst & { masked: boolean; fields: Element[]; pieces?: Piece[] };

const isBurst = (item: Draft | Closed): item is Closed => 'drafts' in item;
const fragmentLength = 3;

/** Keeps typed keys, and all that follows them, in memory until they cannot be part of a secret. */
export class HoldBack {
  private open: Burst | undefined;
  private held: (Draft | Closed)[] = [];
  private sights: Sight[] = [];
  private focus: Element | undefined;
  private lastPress = 0;
  private readonly texts = new Set<string>();
  /** Keys of a secret that are still down. Their releases would give them away. */
  private readonly hiddenKeys = new Set<number>();
  private readonly secrets: [name: string, value: string][];
  private readonly declared: string[];
  private readonly publisher: Publisher;

  constructor(secrets: Values, parameters: Values, publisher: Publisher) {
    this.declared = Object.values(parameters);
    this.secrets = Object.entries(secrets).filter(([, value]) => value !== '');
    this.publisher = publisher;
  }

  add(draft: Draft): void {
    if (draft.kind === 'scene') this.sights = draft.sights;
    if (draft.kind === 'input') this.follow(draft);
    if (draft.kind === 'focus' && draft.after >= this.lastPress) this.focus = draft.element;
    if (this.open) this.open.drafts.push(draft);
    else if (this.held.length > 0) this.held.push(draft);
    else this.release(draft);
  }

  /** Ends the current burst, if there is one, and releases whatever is now safe. */
  close(aftermath: Aftermath): void {
    if (!this.open) return;
    this.held.push({
      ...this.open,
      masked: isMasked(
        this.open,
        { ...aftermath, typedBefore: this.texts.has(this.open.typed.text) },
        this.declared,
      ),
      fields: [...fieldsOf(this.open), ...holdersOf(this.open, aftermath)],
    });
    this.texts.add(this.open.typed.text);
    this.open = undefined;
    const text = this.held
      .filter(isBurst)
      .map(({ typed }) => typed.text)
      .join('');
    const couldGoOn = ([, secret]: [string, string]) =>
      !text.endsWith(secret) &&
      Array.from(secret).some((_, length) => length > 0 && text.endsWith(secret.slice(0, length)));
    if (!this.secrets.some(couldGoOn)) this.flush();
  }

  flush(): void {
    const held = this.held.splice(0);
    this.markSecrets(held.filter(isBurst));
    for (const item of held) {
      for (const draft of isBurst(item) ? this.censored(item) : [item]) this.release(draft);
    }
  }

  private follow({ id, input, window, element, pasted }: InputDraft): void {
    if (input.kind === 'key' && input.down && window && prints({ input, pasted })) {
      this.open ??= openBurst(window, sightOf(this.sights, window), this.focus);
      this.open.raw += pasted ?? input.text ?? '';
    }
    if (input.kind === 'key' && input.down) this.open?.typed.apply({ input, pasted });
    // Only actions name a window. After one, the focus is unknown until it is read again, unless a field was clicked.
    if (window)
      [this.focus, this.lastPress] = [
        input.kind === 'button' && element?.states.includes('editable') ? element : undefined,
        id,
      ];
  }

  /** Gives `pieces` to each burst that holds any part of a secret. A secret may run on from one burst to the next. */
  private markSecrets(bursts: Closed[]): void {
    const text = bursts.map(({ typed }) => typed.text).join('');
    const longestFirst = this.secrets.toSorted(([, a], [, b]) => b.length - a.length);
    let index = 0;
    let end = 0;
    for (const burst of bursts) {
      const pieces: Piece[] = [];
      const continued = index > end;
      end += burst.typed.text.length;
      while (index < end) {
        const [name, value] = longestFirst.find(([, secret]) => text.startsWith(secret, index)) ?? [];
        const last = pieces.at(-1);
        if (value !== undefined) pieces.push({ secret: name });
        else if (last && 'text' in last) last.text += text[index];
        else pieces.push({ text: text[index] ?? '' });
        index += value?.length ?? 1;
      }
      const corrected = burst.raw !== burst.typed.text && this.holdsFragment(burst.raw);
      if (burst.masked)
        burst.pieces = pieces.some((piece) => 'text' in piece) ? [{ secret: undefined }] : pieces;
      else if (continued || corrected || pieces.some((piece) => 'secret' in piece)) burst.pieces = pieces;
    }
  }

  private holdsFragment(text: string): boolean {
    return this.secrets.some(([, secret]) => text.includes(secret.slice(0, fragmentLength)));
  }

  /** A burst as the trace may hold it: what it amounted to, in place of its keys. */
  private censored(burst: Closed): Draft[] {
    const { pieces, drafts, window, masked } = burst;
    if (!pieces) return drafts;
    if (pieces.some((piece) => 'secret' in piece) || masked)
      this.publisher.conceal(burst.typed.text, burst.fields, masked);
    for (const draft of drafts) {
      if (draft.kind === 'input' && draft.input.kind === 'key')
        this.hiddenKeys[draft.input.down ? 'add' : 'delete'](draft.input.code);
    }
    const standIns = pieces.map((piece, index): Draft => {
      const { id = 0, timeMs = 0 } = drafts[index] ?? drafts[0] ?? {};
      if ('secret' in piece) return { id, timeMs, kind: 'secret', name: piece.secret, masked, window };
      const input = {
        kind: 'key' as const,
        down: true,
        key: 'Unidentified',
        code: 0,
        text: piece.text,
        modifiers: [],
      };
      return { id, timeMs, kind: 'input', input, window };
    });
    const last = drafts
      .filter((draft) => draft.kind === 'focus')
      .findLast(({ after }) => after >= (drafts[0]?.id ?? 0));
    const element = last?.element && { ...last.element, value: secretMark, selection: undefined };
    return last ? [...standIns, { ...last, element, left: undefined, fields: undefined }] : standIns;
  }

  private release(draft: Draft): void {
    const hidden =
      draft.kind === 'input' &&
      draft.input.kind === 'key' &&
      !draft.input.down &&
      this.hiddenKeys.delete(draft.input.code);
    if (!hidden) this.publisher.publish(draft);
  }
}
