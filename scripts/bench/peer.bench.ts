import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { withoutAccessibility } from '../drift/appearance.ts';
import { compare } from '../drift/application.ts';
import { chromiumAt } from '../drift/browser.ts';
import { modes, type Mode, type Score, scoreOf } from '../drift/course.ts';
import { startPeer } from '../drift/peer.ts';
import type { Person } from '../drift/person.ts';
import { type Ran, Rig } from '../drift/rig.ts';
import { chosenBy, type Figure, median, rate } from './figure.ts';

/** MockMed's own drift modes. After the hostile ones the patient is missing or doubled. */
const harmless = [
  'theme',
  'move',
  'font',
  'zoom',
  'slow',
  'grow',
  'lookalike',
  'sort',
  'rename',
  'typelabel',
];
const hostile = ['ambiguous', 'missing'];
const healthyRuns = Number(process.env.PEER_RUNS ?? 3);
const demonstratedNote = 'Follow up in two weeks';
const password = 'mockmed-demo-pass';
const speedUpGoals = { accessibility: 5, pixels: 3 };

type Contender = {
  teach(url: string): Promise<unknown>;
  run(url: string, note: string): Promise<Omit<Ran, 'overheadMs'>>;
};
type Result = { drift: string; score: Score; durationMs: number };

/** The steps of the peer's own demonstration. */
async function demonstrate(person: Person): Promise<void> {
  await person.click('Username', 60, 35);
  await person.type('nurse.demo');
  await person.click('Password', 60, 35);
  await person.type(password);
  await person.click('Sign In');
  await person.clickOnLine('Jane Sample', 'Open');
  await person.click('New Encounter');
  await person.click('Triage');
  await person.click('Note', 100, 60);
  await person.type(demonstratedNote);
  await person.click('Save Encounter');
}

function reprise(rig: Rig, mode: Mode): Contender {
  async function inBrowser<T>(url: string, work: () => Promise<T>): Promise<T> {
    const command = chromiumAt(url, mkdtempSync(join(rig.folder, 'profile-')), '1280,800');
    const { close } = await rig.launch(command, /MockMed/, mode === 'pixels' ? withoutAccessibility : {});
    await rig.person.see('Username');
    return work().finally(close);
  }
  const options = ['--param', `note=${demonstratedNote}`, '--secret', 'password'];
  return {
    async teach(url) {
      const pack = await inBrowser(url, () => rig.teach(mode, options, () => demonstrate(rig.person)));
      await rig.confirm(mode, pack, () => 5000);
    },
    run: (url, note) => inBrowser(url, () => rig.run(mode, { note })),
  };
}

function figuresOf(name: string, results: Result[]): Figure[] {
  const share = (what: string, among: Result[], wanted: Score) =>
    rate(`${name}, ${what}`, among.filter(({ score }) => score === wanted).length, among.length);
  return [
    { name: `${name}, a healthy run, median`, value: healthyMs(results), unit: 'ms' },
    share(
      'healthy, right',
      results.filter(({ drift }) => drift === ''),
      'right',
    ),
    share(
      'harmless drift, right',
      results.filter(({ drift }) => harmless.includes(drift)),
      'right',
    ),
    share('all runs, wrong', results, 'wrong'),
  ];
}

const healthyMs = (results: Result[]) =>
  median(
    results.flatMap(({ drift, score, durationMs }) => (drift === '' && score === 'right' ? durationMs : [])),
  );

export default async function measure(): Promise<Figure[]> {
  process.env.REPRISE_SECRET_PASSWORD = password;
  const drifts = [
    ...Array.from({ length: healthyRuns }, () => ''),
    ...chosenBy('PEER_DRIFTS', [...harmless, ...hostile]),
  ];
  const rig = await Rig.open('1440x1000');
  const peer = startPeer(process.env.PEER_ENVIRONMENT ?? join(rig.folder, 'peer'), rig.folder);
  const contenders: Record<string, Contender> = {
    'openadapt-flow': {
      teach: (url) => peer.ask('teach', url, demonstratedNote),
      run: (url, note) => peer.ask('replay', url, note),
    },
    ...Object.fromEntries(modes.map((mode) => [mode, reprise(rig, mode)])),
  };
  const results = new Map<string, Result[]>();
  try {
    // With `fault=ok` a save goes to the server, whose records score both sides.
    const address = `${await peer.ask<string>('address')}?fault=ok&slowms=1500`;
    for (const name of chosenBy('PEER_CONTENDERS', Object.keys(contenders))) {
      const contender = contenders[name] as Contender;
      await contender.teach(address);
      await peer.ask('take');
      results.set(name, []);
      for (const [index, drift] of drifts.entries()) {
        const note = `Review again on day ${index + 10}`;
        const { claimsSuccess, reason, durationMs } = await contender.run(`${address}&drift=${drift}`, note);
        const written = compare(await peer.ask('take'), [['p1', 'Triage', note]], []);
        const score = scoreOf(written, claimsSuccess, !hostile.includes(drift));
        console.error(
          `${name}, ${drift || 'healthy'}: ${score} in ${Math.round(durationMs)} ms. ${score === 'right' ? '' : reason}`,
        );
        results.get(name)?.push({ drift, score, durationMs });
      }
    }
  } finally {
    peer.stop();
    await rig.close();
  }
  const speedUps = modes
    .filter((mode) => results.has(mode) && results.has('openadapt-flow'))
    .map((mode): Figure => {
      const value = healthyMs(results.get('openadapt-flow') ?? []) / healthyMs(results.get(mode) ?? []);
      const goal = speedUpGoals[mode];
      return {
        name: `${mode}, faster than the peer`,
        value,
        unit: 'times',
        goal: `at least ${goal}`,
        met: value >= goal,
      };
    });
  return [...[...results].flatMap(([name, own]) => figuresOf(name, own)), ...speedUps];
}
