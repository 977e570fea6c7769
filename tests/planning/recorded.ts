import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const recordedFile = join(import.meta.dirname, '../fixtures/models/scenes.json');
export const recordedToolFile = join(import.meta.dirname, '../fixtures/models/tool-scenes.json');

/** The exchanges of each scene. */
export const readRecorded = (file = recordedFile) => JSON.parse(readFileSync(file, 'utf8'));

/** The controls that a prompt lists, from the top of the picture down. */
const controlsIn = (text: string) =>
  Array.from(text.matchAll(/^- ([a-z ]+ "[^"]*").* at (\d+),(\d+)/gm), ([, name, x, y]) => ({
    name,
    at: { x: Number(x), y: Number(y) },
  })).toSorted((a, b) => a.at.y - b.at.y);

/** A stand-in's answer that repeats a recorded reply. Fonts differ between machines, so its points follow their controls. */
export const replaying =
  ({ request, reply }) =>
  ({ text }) => {
    const [then, now] = [request.parts.map((part) => part.text ?? '').join('\n'), text].map(controlsIn);
    function moved(point) {
      const control = then.find(({ at }) => at.x === point.x && at.y === point.y);
      const namesakes = (controls) => controls.filter(({ name }) => name === control?.name);
      return namesakes(now)[namesakes(then).indexOf(control)]?.at ?? point;
    }
    function movedCall({ name, input }) {
      const at = input.coordinate && moved({ x: input.coordinate[0], y: input.coordinate[1] });
      return { name, input: { ...input, coordinate: at && [at.x, at.y] } };
    }
    if (request.screen) return { text: reply.text, toolCalls: reply.toolCalls.map(movedCall) };
    return { json: JSON.parse(reply.text, (key, value) => (key === 'at' ? moved(value) : value)) };
  };
