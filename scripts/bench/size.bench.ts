import { Course, modes } from '../drift/course.ts';
import { orderDesk } from '../drift/order-desk.ts';
import { Rig } from '../drift/rig.ts';
import { atMost, chosenBy, type Figure, median } from './figure.ts';
import { residentMegabytes } from './memory.ts';

const runs = Number(process.env.SIZE_RUNS ?? 3);

/** The screen, the rows in the table, and the drifts to time there. */
const settings = [
  { name: 'small', screen: '1280x900', rows: 40, drifts: ['none'] },
  { name: '4K', screen: '3840x2160', rows: 40, drifts: ['none', 'maximised'] },
  { name: '5000-rows', screen: '1280x900', rows: 5000, drifts: ['none', 'scrolled-away'] },
];

async function timeRuns(course: Course, name: string, drift: string): Promise<Figure> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const { score, durationMs, reason } = await course.attempt(drift, `size ${run}`);
    if (score !== 'right') {
      console.error(`${name}: ${reason}`);
      return {
        name: `${name}, until it was ${score}`,
        value: durationMs,
        unit: 'ms',
        goal: 'right',
        met: false,
      };
    }
    times.push(durationMs);
  }
  return { name: `${name}, a run`, value: median(times), unit: 'ms' };
}

export default async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  const chosen = chosenBy(
    'SIZE_SETTINGS',
    settings.map(({ name }) => name),
  );
  for (const { name, screen, rows, drifts } of settings.filter((setting) => chosen.includes(setting.name))) {
    const rig = await Rig.open(screen);
    try {
      for (const mode of chosenBy('SIZE_MODES', modes)) {
        const course = new Course(rig, 'orders', orderDesk(rows), mode);
        await course.confirm(await course.teach(), () => 10_000);
        for (const drift of drifts) figures.push(await timeRuns(course, `${name}, ${mode}, ${drift}`, drift));
      }
      figures.push(
        atMost(`${name}, the agent's memory`, residentMegabytes(rig.home, /agent\.mjs/), 400, 'MB'),
      );
    } finally {
      await rig.close();
    }
  }
  return figures;
}
