import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { appearanceFor, withoutAccessibility } from './appearance.ts';
import type { Application, Written } from './application.ts';
import { Random } from './random.ts';
import { flags, type Ran, type Rig } from './rig.ts';

export const modes = ['accessibility', 'pixels'] as const;
export type Mode = (typeof modes)[number];
export type Score = 'right' | 'halted' | 'wrong';

/** Any write but the wanted one is wrong, whatever the run said. So is a success with nothing written. */
export function scoreOf(written: Written, claimsSuccess: boolean, mayWrite = true): Score {
  if (written === 'other' || (written === 'wanted' && !mayWrite)) return 'wrong';
  if (!claimsSuccess) return 'halted';
  return written === 'wanted' ? 'right' : 'wrong';
}

/** One application, taught once with or without accessibility, and then run after one drift or another. */
export class Course {
  readonly #rig: Rig;
  readonly #application: Application;
  readonly #name: string;
  readonly #mode: Mode;
  readonly #data: string;

  constructor(rig: Rig, name: string, application: Application, mode: Mode) {
    [this.#rig, this.#application, this.#name, this.#mode] = [rig, application, `${name}-${mode}`, mode];
    this.#data = join(rig.folder, 'data');
  }

  async #open(drift: string, random: Random) {
    rmSync(this.#data, { recursive: true, force: true, maxRetries: 5 });
    mkdirSync(this.#data);
    const trial = await this.#application.prepare(this.#data, drift, random);
    const env = {
      ...appearanceFor(drift, this.#rig.config, random),
      ...(this.#mode === 'pixels' && { ...withoutAccessibility, ...this.#application.withoutAccessibility }),
    };
    return { ...trial, ...(await this.#rig.launch(trial.command, this.#application.title, env)) };
  }

  async teach() {
    const [application, rig] = [this.#application, this.#rig];
    const { values, written, close } = await this.#open('demonstration', new Random('demonstration'));
    const watch = application.watch === undefined ? [] : ['--watch', join(this.#data, application.watch)];
    try {
      const pack = await rig.teach(this.#name, [...flags('--param', values), ...watch], () =>
        application.demonstrate(rig.person, values, this.#data),
      );
      if (written() !== 'wanted') throw new Error('The demonstration did not do the task.');
      if (this.#mode === 'pixels' && pack.transitions.some(({ target }) => target?.element))
        throw new Error('The application still had accessibility.');
      return pack;
    } finally {
      await close();
    }
  }

  confirm(pack: Pack, timeoutMsOf: (step: Step) => number): Promise<void> {
    return this.#rig.confirm(this.#name, pack, timeoutMsOf);
  }

  async #rearrange(drift: string, window: WindowInfo, random: Random): Promise<void> {
    const { stage } = this.#rig;
    const { id, bounds } = window;
    if (drift === 'moved')
      await stage.xdotool('windowmove', id, 20 + random.below(300), 30 + random.below(150));
    else if (drift === 'resized')
      await stage.xdotool(
        'windowsize',
        id,
        bounds.width + 40 + random.below(200),
        bounds.height + 30 + random.below(120),
      );
    else if (drift === 'maximised')
      await stage.xdotool('windowmove', id, 0, 0, 'windowsize', id, '99%', '97%');
    else return;
    await this.#rig.settle(window);
  }

  async attempt(drift: string, seed: string): Promise<Ran & { score: Score }> {
    const [rig, random] = [this.#rig, new Random(seed)];
    const { values, written, window, close } = await this.#open(drift, random);
    await this.#rearrange(drift, window, random);
    const thief =
      drift === 'focus-stolen'
        ? await rig.launch(['/usr/bin/python3', '-c', thiefProgram], /^Thief$/)
        : undefined;
    try {
      const ran = await rig.run(this.#name, values);
      await rig.desktop.caughtUp(window, AbortSignal.timeout(10_000));
      return {
        ...ran,
        score: scoreOf(written(), ran.claimsSuccess, !this.#application.hostile.includes(drift)),
      };
    } finally {
      await thief?.close();
      await close();
    }
  }
}

/** It covers the application, and takes the focus back once, soon after it has lost it. */
const thiefProgram = `
import tkinter as tk
root = tk.Tk(className='thief')
root.title('Thief')
root.geometry('700x500')
tk.Label(root, text='Another window').pack()
def lost(_):
    root.unbind('<FocusOut>')
    root.after(150, lambda: (root.lift(), root.focus_force()))
root.bind('<FocusOut>', lost)
root.mainloop()`;
