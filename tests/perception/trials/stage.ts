import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Rect } from '../../../artifacts-schema/geometry.ts';
import type { Pixels } from '../../../targets/perception/pixels.ts';

export const toolkits = ['tk', 'gtk'] as const;

export type Control = {
  kind: 'label' | 'button' | 'check' | 'entry' | 'canvas' | 'table';
  /** Names its area in the shot. A table's cells are named `row,column`. */
  id?: string;
  text?: string;
  placeholder?: string;
  mask?: string;
  cells?: string[][];
  selectedRow?: number;
  /** Of a label's text, against the rest. */
  scale?: number;
} & Partial<Record<'focused' | 'hovered' | 'disabled' | 'selected', boolean>>;
export type Look = { font: string; size: number; scale?: number; dark?: boolean; margin?: number };
export type Shot = { frame: Pixels; area: (id: string) => Rect };
export type Stage = Awaited<ReturnType<typeof openStage>>;
type Reply = { frame: { width: number; height: number; data: string }; areas: Record<string, Rect> };

const program = fileURLToPath(new URL('../../fixtures/stage/stage.py', import.meta.url));

/** A real window that lays out rows of controls on request. A display has room for one. */
export function openStage(toolkit: (typeof toolkits)[number], env: NodeJS.ProcessEnv) {
  const child = spawn('/usr/bin/python3', [program, toolkit], {
    env: { ...env, NO_AT_BRIDGE: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();

  async function show(look: Look, rows: (Control | null)[][]): Promise<Shot> {
    const scene = { width: 800, height: 600, scale: 1, dark: false, margin: 12, ...look, rows };
    child.stdin.write(`${JSON.stringify(scene)}\n`);
    const line = await replies.next();
    if (line.done) throw new Error(`The ${toolkit} stage ended.`);
    const { frame, areas } = JSON.parse(line.value) as Reply;
    const area = (id: string) => {
      if (!areas[id]) throw new Error(`The scene has no control "${id}".`);
      return areas[id];
    };
    return { frame: { ...frame, data: Buffer.from(frame.data, 'base64') }, area };
  }

  async function close() {
    child.stdin.end();
    await exited;
  }
  return { show, close };
}

export const label = (text: string, more?: Partial<Control>): Control => ({ kind: 'label', text, ...more });
export const button = (text: string, more?: Partial<Control>): Control => ({ kind: 'button', text, ...more });
export const entry = (more?: Partial<Control>): Control => ({ kind: 'entry', ...more });
