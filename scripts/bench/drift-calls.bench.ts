import { setTimeout as delay } from 'node:timers/promises';
import { modes } from '../drift/course.ts';
import { type Result, Results, runTrials } from '../drift/trials.ts';
import { chosenTrials } from './drift.bench.ts';
import { chosenBy, type Figure, rate } from './figure.ts';

const latencyMs = 300;

type Server = {
  env: object;
  requests: unknown[];
  always(answer: () => unknown): void;
  stop(): Promise<void>;
};

// The tests' helpers are not typed.
const serverModule = '../../tests/support/model-server.ts';
const { startModelServer } = (await import(serverModule)) as { startModelServer: () => Promise<Server> };

/** Trials come one at a time, so the requests since the last result are this one's. */
class CountedResults extends Results {
  readonly called = new Set<Result>();
  readonly #server: Server;

  constructor(server: Server) {
    super();
    this.#server = server;
  }

  override add(result: Result): void {
    if (this.#server.requests.splice(0).length > 0) this.called.add(result);
    super.add(result);
  }
}

/** The drift set, with a model on hand that always gives up, so that every right run is the pack's own doing. */
export default async function measure(): Promise<Figure[]> {
  const [server, shell] = [await startModelServer(), process.env];
  const results = new CountedResults(server);
  const chosenModes = chosenBy('DRIFT_MODES', modes);
  server.always(() => delay(latencyMs, { json: { reason: 'A stand-in.', actions: [], next: 'give-up' } }));
  process.env = { ...shell, ...server.env, REPRISE_RUN_MODEL: 'openai/stand-in' };
  try {
    for (const mode of chosenModes) await runTrials(mode, chosenTrials(), results);
  } finally {
    process.env = shell;
    await server.stop();
  }
  return chosenModes.flatMap((mode) => {
    const all = results.all.filter((result) => result.mode === mode && result.score !== 'unscored');
    const doable = all.filter(({ kind }) => kind !== 'hostile');
    const uncalled = all.filter((result) => !results.called.has(result));
    const alone = uncalled.filter(({ kind, score }) => kind !== 'hostile' && score === 'right');
    return [
      rate(`${mode}, unchanged and harmless, right with no call`, alone.length, doable.length, 90),
      rate(`${mode}, hostile too, made no call`, uncalled.length, all.length),
    ];
  });
}
