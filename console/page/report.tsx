import type { RunReport } from '../../workers/client/run-report.ts';
import { RunView } from './inspect/run-view.tsx';
import { mount, Preferences } from './mount.tsx';
import { Sources } from './parts/sources.ts';

const { run, pictures, exchanges } = JSON.parse(
  document.getElementById('report')?.textContent ?? '',
) as RunReport;
const sources = {
  picture: (hash: string) => pictures[hash],
  exchange: async (hash: string) => exchanges[hash],
};

mount(() => (
  <Sources.Provider value={sources}>
    <main>
      <RunView run={run} actions={<Preferences />} />
    </main>
  </Sources.Provider>
));
