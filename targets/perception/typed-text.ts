import type { KeyEvent } from '../../artifacts-schema/input.ts';

/** A key press, with what it pasted if it was a paste. */
export type Stroke = { input: KeyEvent; pasted?: string };

const silentKeys = ['Control', 'Alt', 'Shift', 'Meta', 'AltGraph', 'CapsLock', 'NumLock', 'Compose'];

/** Whether a key only changes what other keys mean. */
export const isSilent = ({ key }: KeyEvent): boolean => silentKeys.includes(key);

export const chordOf = ({ key, modifiers }: Pick<KeyEvent, 'key' | 'modifiers'>): string =>
  [...modifiers.toSorted(), key].join('+');

export const isPaste = (input: KeyEvent): boolean =>
  ['Control+v', 'Meta+v', 'Shift+Insert'].includes(chordOf(input));

export const isSelectAll = (input: KeyEvent): boolean => ['Control+a', 'Meta+a'].includes(chordOf(input));

export const prints = ({ input, pasted }: Stroke): boolean =>
  (input.text ?? input.dead ?? pasted) !== undefined;

/** Whether a key corrects or moves within a line of text. */
export const edits = (input: KeyEvent): boolean =>
  isSelectAll(input) ||
  /^(Control\+)?(Shift\+)?(Backspace|Delete|ArrowLeft|ArrowRight|Home|End)$/.test(chordOf(input));

/** What is left of typed text in a field that puts in its own punctuation or case. */
export const lettersAndDigits = (text: string): string =>
  text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');

/** What a dead key prints when it is followed by a space or by itself. */
const spacingMarks: Record<string, string> = {
  '\u0300': '`',
  '\u0301': "'",
  '\u0302': '^',
  '\u0303': '~',
  '\u0308': '"',
  '\u0327': '¸',
  '\u030a': '°',
};

const graphemes = new Intl.Segmenter();
const isSpace = (character: string | undefined) => /^\s$/u.test(character ?? '');

/** Works out the text that key presses leave behind, as a field that was empty would hold it. */
export class TypedText {
  private characters: string[] = [];
  private caret = 0;
  private anchor = 0;
  private mark = '';
  /** Whether everything in the field was selected at some point, so that what it held before is gone. */
  replacedAll = false;

  get text(): string {
    return this.characters.join('');
  }

  /** Returns false, and changes nothing, for a key that reaches outside the text typed so far. */
  apply({ input, pasted }: Stroke): boolean {
    if (input.dead !== undefined) this.pressDead(input.dead);
    else if (pasted !== undefined) this.insert(pasted);
    else if (input.text !== undefined) this.insert(this.composed(input.text));
    else return this.edit(input);
    return true;
  }

  private pressDead(mark: string): void {
    if (this.mark === mark) this.insert(this.composed(' '));
    else this.mark += mark;
  }

  private composed(text: string): string {
    const { mark } = this;
    this.mark = '';
    if (mark === '') return text;
    return text === ' ' ? (spacingMarks[mark] ?? mark) : (text + mark).normalize();
  }

  private insert(text: string): void {
    const start = Math.min(this.caret, this.anchor);
    const added = Array.from(graphemes.segment(text), ({ segment }) => segment);
    const end = Math.max(this.caret, this.anchor);
    this.characters = [...this.characters.slice(0, start), ...added, ...this.characters.slice(end)];
    this.caret = this.anchor = start + added.length;
  }

  private edit(input: KeyEvent): boolean {
    const { key, modifiers } = input;
    if (isSelectAll(input)) {
      [this.anchor, this.caret, this.replacedAll] = [0, this.characters.length, true];
      return true;
    }
    if (!edits(input)) return false;
    if (key === 'Backspace' && this.mark !== '') {
      this.mark = '';
      return true;
    }
    const erases = key === 'Backspace' || key === 'Delete';
    const extend = erases || modifiers.includes('Shift');
    const selected = this.caret !== this.anchor;
    const to =
      erases && selected
        ? this.caret
        : this.destination(key, modifiers.includes('Control'), selected && !extend);
    if (to < 0 || to > this.characters.length) return this.replacedAll;
    this.caret = to;
    if (erases) this.insert('');
    else if (!extend) this.anchor = to;
    return true;
  }

  private destination(key: string, far: boolean, collapse: boolean): number {
    const { characters, caret, anchor } = this;
    if (key === 'Home') return far ? 0 : characters.slice(0, caret).lastIndexOf('\n') + 1;
    if (key === 'End')
      return far || !characters.includes('\n', caret) ? characters.length : characters.indexOf('\n', caret);
    const step = key === 'Backspace' || key === 'ArrowLeft' ? -1 : 1;
    if (collapse) return step < 0 ? Math.min(caret, anchor) : Math.max(caret, anchor);
    const next = (position: number) => characters[step < 0 ? position - 1 : position];
    if (!far || next(caret) === undefined) return caret + step;
    let position = caret;
    while (isSpace(next(position))) position += step;
    while (next(position) !== undefined && !isSpace(next(position))) position += step;
    return position;
  }
}
