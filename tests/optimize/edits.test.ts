import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { Campaigns } from '../../activities/optimize/campaign/campaigns.ts';
import { OpenCampaign } from '../../activities/optimize/campaign/open-campaign.ts';
import { Tools } from '../../activities/optimize/engineer/tools.ts';
import { changesBetween } from '../../activities/optimize/harness/changes.ts';
import { level0 } from '../../activities/optimize/harness/level-0.ts';
import { readSources, withEdits } from '../../activities/optimize/harness/sources.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { putArtifact } from '../../activities/store/store.ts';
import { Settings } from '../../artifacts-schema/optimize/settings.ts';
import { TaskSet } from '../../artifacts-schema/optimize/splits.ts';

const folder = mkdtempSync(join(tmpdir(), 'reprise-'));
afterAll(() => rmSync(folder, { recursive: true }));

const settings = Settings.parse({
  ...{ examples: '.', splits: '.', models: {} },
  harness: {
    root: '.',
    readOnly: ['client'],
    create: ['parts'],
    forbidden: ['eval\\('],
    maxFiles: 3,
    maxLines: 9,
  },
});
const base = withEdits(new Map(), {
  'HARNESS_CARD.md': 'A',
  'loop.ts': 'a',
  'client/model.ts': 'b',
  'evaluators/score.ts': 'answer',
});
const card = { 'HARNESS_CARD.md': 'B' };
const faultsOf = (edits) => level0(changesBetween(base, withEdits(base, edits)), settings, ['sealed-one']);

async function campaignAtItsFirstAttempt(): Promise<OpenCampaign> {
  const store = new FolderStore(join(folder, 'store'));
  const none = { search: [], validation: [], test: [] };
  const tasks = await putArtifact(store, TaskSet, { format: 'reprise.campaign-tasks', version: 1, ...none });
  return OpenCampaign.open(
    { campaigns: new Campaigns(store) },
    { settings, tasks, attempt: {} },
    AbortSignal.any([]),
  );
}

test('L0 passes an edit within the manifest', async () => {
  expect(await faultsOf({ ...card, 'loop.ts': 'b', 'parts/new.ts': 'c' })).toEqual([]);
});

test.each([
  [card, /No source file/],
  [{ 'loop.ts': 'b' }, /must say what has changed/],
  [{ ...card, 'client/model.ts': null }, /read-only/],
  [{ ...card, 'evaluators/score.ts': 'pass' }, /read-only/],
  [{ ...card, 'parts/requirements.txt': 'more' }, /read-only/],
  [{ ...card, '../guard.ts': 'open' }, /not a plain path/],
  [{ ...card, 'other.ts': 'c' }, /may be created/],
  [{ ...card, 'loop.ts': '"Sealed_One"' }, /names a task id/],
  [{ ...card, 'loop.ts': 'eval(a)' }, /forbidden pattern/],
  [{ ...card, 'loop.ts': 'if (' }, /does not parse/],
  [{ ...card, 'loop.ts': 'b\n'.repeat(9) }, /limit of 9/],
])('L0 refuses %j', async (edits, why) =>
  expect(await faultsOf(edits)).toEqual([expect.stringMatching(why)]),
);

test("the Engineer's tools show no evaluator, reach no other file, and write nothing before the proposal", async () => {
  const tools = new Tools(await campaignAtItsFirstAttempt(), base, {});
  expect(tools.list()).not.toContain('evaluators');
  expect(await tools.use({ tool: 'search', text: 'answer' })).toEqual({ said: '(nothing)' });
  for (const path of ['evaluators/score.ts', import.meta.filename])
    expect(await tools.use({ tool: 'read', path })).toEqual({ fault: 'There is no such file.' });
  expect(await tools.use({ tool: 'write', path: 'loop.ts', text: 'b' })).toEqual({ fault: 'Propose first.' });
  expect(tools.edits).toEqual({});
});

test('a link in a candidate is not followed', async () => {
  symlinkSync(import.meta.filename, join(folder, 'loop.ts'));
  await expect(readSources(folder, settings.harness)).rejects.toThrow(/loop.ts cannot be read: it is a link/);
});
