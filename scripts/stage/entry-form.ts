import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as pause } from 'node:timers/promises';
import type { Point } from '../../artifacts-schema/geometry.ts';
import type { Stage } from './stage.ts';

const glanceMs = 250;
const lineHeight = 40;

const click = (stage: Stage, form: Point, x: number, line: number) =>
  stage.xdotool('mousemove', form.x + x, form.y + 25 + line * lineHeight, 'click', 1);

/** An application whose own database says what really happened. */
export class EntryForm {
  readonly #folder: string;
  readonly #fields: string[];
  readonly database: string;

  constructor(folder: string, fields: string[]) {
    mkdirSync(folder, { recursive: true });
    [this.#folder, this.#fields, this.database] = [folder, fields, join(folder, 'entries.db')];
  }

  /** Of the last one to have been opened, whether by `open` or by a run. */
  get pid(): number {
    return Number(readFileSync(join(this.#folder, 'pid'), 'utf8'));
  }

  async open(stage: Stage) {
    const args = [join(import.meta.dirname, 'entry-form.py'), this.#folder, ...this.#fields];
    spawn('/usr/bin/python3', args, { env: stage.desktopEnv, stdio: 'ignore' }).unref();
    return stage.focused(/^Entry form$/);
  }

  clickField = (stage: Stage, form: Point, line: number) => click(stage, form, 200, line);

  clickSave = (stage: Stage, form: Point) => click(stage, form, 35, this.#fields.length);

  /** Plays a person who fills the form in and saves it, and leaves it open. `options` are for `record`. */
  async teach(stage: Stage, name: string, values: string[], options: string[]): Promise<void> {
    const { bounds } = await this.open(stage);
    const byKeysAlone = values.length === 1;
    await stage.record([name, '--watch', this.database, ...options], async () => {
      for (const [line, value] of values.entries()) {
        if (!byKeysAlone) await (line === 0 ? this.clickField(stage, bounds, 0) : stage.press('Tab'));
        await pause(glanceMs);
        await stage.xdotool('type', value);
        await pause(glanceMs);
      }
      await (byKeysAlone ? stage.press('Return') : this.clickSave(stage, bounds));
      while (this.count() === 0) await pause(glanceMs);
      await pause(glanceMs);
    });
    await stage.json('compile', name);
    await stage.json('confirm', name);
  }

  entries(): string[][] {
    return this.#select(this.#fields.join(', '));
  }

  count(): number {
    return Number(this.#select('count(*)')[0]);
  }

  #select(columns: string): string[][] {
    const database = new DatabaseSync(this.database, { timeout: 10_000 });
    const rows = database.prepare(`select ${columns} from entries order by id`).all();
    database.close();
    return rows.map((row) => Object.values(row).map(String));
  }

  /** Until the returned function is called, or this again, the next save is written but the screen does not show it. */
  holdAcknowledgements(): () => void {
    writeFileSync(join(this.#folder, 'hold'), String(this.count()));
    return () => rmSync(join(this.#folder, 'hold'), { force: true });
  }
}
