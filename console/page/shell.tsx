import {
  CircleDot,
  FlaskConical,
  History,
  Layers,
  ListChecks,
  Monitor,
  Play,
  Repeat2,
  Settings,
  Sheet,
  TrendingUp,
} from 'lucide-preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { Route, Switch, useLocation } from 'wouter-preact';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { DesktopsPage } from './desktops-page.tsx';
import { CampaignPage } from './evaluate/campaign-page.tsx';
import { CampaignsPage } from './evaluate/campaigns-page.tsx';
import { EpisodePage } from './evaluate/episode-page.tsx';
import { EvaluationPage } from './evaluate/evaluation-page.tsx';
import { EvaluationsPage } from './evaluate/evaluations-page.tsx';
import { RunPage } from './inspect/run-page.tsx';
import { RunsPage } from './inspect/runs-page.tsx';
import { t } from './language.ts';
import { Preferences } from './mount.tsx';
import { Empty, Notice } from './parts/states.tsx';
import { PackPage, type Place } from './review/pack-page.tsx';
import { PacksPage } from './review/packs-page.tsx';
import { BatchPage } from './run/batch-page.tsx';
import { BatchesPage } from './run/batches-page.tsx';
import { StartPage } from './run/start-page.tsx';
import { SettingsPage } from './settings-page.tsx';
import { TeachPage } from './teach/teach-page.tsx';

const sections = [
  { path: '/packs', title: 'Packs', Icon: Layers, key: 'p' },
  { path: '/teach', title: 'Teach', Icon: CircleDot, key: 't' },
  { path: '/start', title: 'New run', Icon: Play, key: 'n' },
  { path: '/runs', title: 'Runs', Icon: History, key: 'r' },
  { path: '/batches', title: 'Batches', Icon: Sheet, key: 'b' },
  { path: '/suites', title: 'Suites', Icon: ListChecks, key: 'u' },
  { path: '/studies', title: 'Studies', Icon: FlaskConical, key: 's' },
  { path: '/campaigns', title: 'Campaigns', Icon: TrendingUp, key: 'c' },
  { path: '/desktops', title: 'Desktops', Icon: Monitor, key: 'd' },
  { path: '/settings', title: 'Models', Icon: Settings, key: 'm' },
] as const;

/** G, and then a section's letter. */
function useShortcuts(): void {
  useEffect(() => {
    let previous = '';
    function onKey({ key, target, ctrlKey, altKey, metaKey }: KeyboardEvent): void {
      const isTyping = target instanceof Element && target.closest('input, textarea, select, dialog');
      if (isTyping || ctrlKey || altKey || metaKey) return;
      const section = previous === 'g' && sections.find((each) => each.key === key);
      if (section) location.hash = section.path;
      previous = key;
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

function Pages() {
  const [fault] = useErrorBoundary() as [unknown, unknown];
  if (fault) return <Notice tone="bad">{messageOf(fault)}</Notice>;
  return (
    <Switch>
      <Route path="/" component={PacksPage} />
      <Route path="/packs" component={PacksPage} />
      <Route<Place> path="/packs/:name/:tab?/:revision?">{(given) => <PackPage {...given} />}</Route>
      <Route path="/teach/:name?">{(given) => <TeachPage {...given} />}</Route>
      <Route path="/start/:name?">{(given) => <StartPage {...given} />}</Route>
      <Route path="/runs">{() => <RunsPage />}</Route>
      <Route path="/runs/of/:name">{(given) => <RunsPage {...given} />}</Route>
      <Route path="/runs/:runId">{(given) => <RunPage {...given} />}</Route>
      <Route path="/batches" component={BatchesPage} />
      <Route path="/batches/:batchId">{(given) => <BatchPage {...given} />}</Route>
      {(['suites', 'studies'] as const).map((section) => [
        <Route path={`/${section}`}>{() => <EvaluationsPage section={section} />}</Route>,
        <Route<{ id: string }> path={`/${section}/:id`}>
          {({ id }) => <EvaluationPage section={section} id={id} />}
        </Route>,
        <Route<{ id: string; number: string }> path={`/${section}/:id/:number`}>
          {(given) => <EpisodePage section={section} {...given} />}
        </Route>,
      ])}
      <Route path="/campaigns" component={CampaignsPage} />
      <Route path="/campaigns/:name">{(given) => <CampaignPage {...given} />}</Route>
      <Route path="/desktops" component={DesktopsPage} />
      <Route path="/settings" component={SettingsPage} />
      <Route>
        <Empty title={t('There is no such page')} href="#/packs" action={t('Packs')} />
      </Route>
    </Switch>
  );
}

export function Shell() {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  // A pack's tabs are one page.
  const page = path.replace(/^(\/packs\/[^/]+).*/, '$1');
  const current = sections.find((section) => path.startsWith(section.path)) ?? sections[0];
  useShortcuts();
  useEffect(() => main.current?.focus(), [page]);
  useEffect(() => void (document.title = `${t(current.title)} · Reprise`));
  return (
    <div class="shell">
      <nav>
        <strong class="brand">
          <Repeat2 /> Reprise
        </strong>
        {sections.map(({ path, title, Icon, key }) => (
          <a href={`#${path}`} aria-current={path === current.path && 'page'}>
            <Icon />
            <span>{t(title)}</span>
            <kbd aria-hidden>G {key.toUpperCase()}</kbd>
          </a>
        ))}
        <Preferences />
      </nav>
      <main ref={main} tabIndex={-1}>
        <Pages key={page} />
      </main>
    </div>
  );
}
