import { createHash } from 'node:crypto';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { grow, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Element } from '../../artifacts-schema/screen.ts';
import { secretMark, type TraceEvent, type View } from '../../artifacts-schema/trace.ts';
import { blackOut, changedAreas } from '../perception/changes.ts';
import { encodePng, type Pixels } from '../perception/pixels.ts';
import { withoutSecrets } from '../secrets.ts';
import type { Draft, Sight } from './draft.ts';

type Emit = (events: TraceEvent[], blobs: Uint8Array[]) => void;

const textKeys = ['title', 'name', 'label', 'value', 'pasted', 'command', 'directory'];
/** Removing a shorter password from every title and label would leave nothing to recognise them by. */
const shortestScrubbed = 4;

/** Turns drafts into trace events and blobs, in order, with every known secret taken out of text and pixels. */
export class Publisher {
  readonly secrets: string[];
  private readonly secretFields = new Set<string>();
  /** The last picture of each window from before a secret was typed in plain view. */
  private readonly cleanFrames = new Map<string, Pixels>();
  private exposed = false;
  private readonly frames = new WeakMap<Pixels, Promise<Uint8Array>>();
  private readonly sent = new Set<Hash>();
  private readonly emit: Emit;
  /** Resolves when all that was published so far has been emitted. */
  drained: Promise<void> = Promise.resolve();

  constructor(secrets: string[], emit: Emit) {
    this.secrets = secrets.filter((secret) => secret !== '');
    this.emit = emit;
  }

  /** Applies to everything that is published from now on. */
  conceal(text: string, fields: Element[], masked: boolean): void {
    if (masked && text.length >= shortestScrubbed) this.secrets.push(text);
    for (const { handle } of fields) this.secretFields.add(handle);
    this.exposed ||= !masked;
  }

  publish(draft: Draft): void {
    if (draft.kind !== 'scene') {
      const event = this.scrubbed(draft);
      this.drained = this.drained.then(() => this.emit([event], []));
      return;
    }
    const sights = draft.sights.map(({ pixels, ...rest }) => ({
      ...this.scrubbed(rest),
      pixels: pixels && this.safeFrame({ ...rest, pixels }),
    }));
    this.drained = this.drained.then(async () => {
      const blobs: Uint8Array[] = [];
      const views = await Promise.all(sights.map((sight) => this.viewOf(sight, blobs)));
      this.emit([{ id: draft.id, timeMs: draft.timeMs, kind: 'scene', views }], blobs);
    });
  }

  /** Whether a control holds a secret, or did when it was read halfway through the typing of one. */
  private isSecretField({ handle = '', value = '' }: Partial<Element>): boolean {
    const begun =
      this.exposed && value.length >= 2 && this.secrets.some((secret) => secret.startsWith(value));
    return value !== '' && (begun || this.secretFields.has(handle));
  }

  private scrubbed<T>(data: T): T {
    const hideValue = (_: string, item: Partial<Element> | null) =>
      item?.handle !== undefined && this.isSecretField(item)
        ? { ...item, value: secretMark, selection: undefined }
        : item;
    const hidden =
      this.exposed || this.secretFields.size > 0 ? (JSON.parse(JSON.stringify(data, hideValue)) as T) : data;
    return withoutSecrets(hidden, this.secrets, textKeys);
  }

  /** Once a secret is in plain view it can be drawn anywhere, so only what was there before it is kept. */
  private safeFrame({ window, pixels, elements = [] }: Sight & { pixels: Pixels }): Pixels | undefined {
    const holdsSecret = ({ name, value }: Element) =>
      this.secrets.some((secret) => name.includes(secret) || value?.includes(secret));
    const shown = elements.filter(holdsSecret).map(({ bounds }) => relativeTo(bounds, window.bounds));
    if (!this.exposed) this.cleanFrames.set(window.id, shown.length > 0 ? blackOut(pixels, shown) : pixels);
    const clean = this.cleanFrames.get(window.id);
    if (!this.exposed || !clean) return clean;
    if (clean.width !== pixels.width || clean.height !== pixels.height) return undefined;
    return blackOut(
      clean,
      changedAreas(clean, pixels).map((area) => grow(area, 1)),
    );
  }

  private async viewOf(
    { window, pixels, elements, appearedAfter }: Sight,
    blobs: Uint8Array[],
  ): Promise<View> {
    const hashOf = (blob: Uint8Array) => {
      const hash = createHash('sha256').update(blob).digest('hex');
      if (!this.sent.has(hash)) blobs.push(blob);
      this.sent.add(hash);
      return hash;
    };
    const png = pixels && (this.frames.get(pixels) ?? encodePng(pixels));
    if (pixels && png) this.frames.set(pixels, png);
    const list =
      elements && Buffer.from(JSON.stringify({ format: 'reprise.elements', version: 1, elements }));
    return { window, appearedAfter, frame: png && hashOf(await png), elements: list && hashOf(list) };
  }
}
