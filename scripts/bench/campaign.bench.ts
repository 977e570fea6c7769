import { mkdtemp, rm } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ledgerText, statusText } from '../../cli/campaign-text.ts';
import { planReply } from '../../tests/optimize/desk-stand-in.ts';
import { roleReply } from '../../tests/optimize/stand-in.ts';
import type { ShownCampaign } from '../../workers/client/campaigns.ts';
import { Stage } from '../stage/stage.ts';
import type { Figure } from './figure.ts';
import { startInstantModel } from './instant-model.ts';
import { script, writePlantedCampaign } from './optimize/planted-campaign.ts';

const size = {
  variants: Number(process.env.CAMPAIGN_VARIANTS ?? 3),
  repeats: Number(process.env.CAMPAIGN_REPEATS ?? 1),
};

function reply(body: string): unknown {
  const { messages } = JSON.parse(body) as { messages: { content: string | { text?: string }[] }[] };
  const prompt = messages
    .flatMap(({ content }) => (typeof content === 'string' ? content : content.map(({ text }) => text)))
    .join('\n');
  return roleReply(prompt, script) ?? planReply(prompt);
}

const exactly = (name: string, value: number, wanted: number): Figure => ({
  name,
  value,
  unit: '',
  goal: `${wanted}`,
  met: value === wanted,
});

function figuresOf({ ledger, report, rollouts }: ShownCampaign, seconds: number): Figure[] {
  const [useless, harmful, fix] = ledger;
  const percent = (share?: number | null) => 100 * (share ?? NaN);
  const namingTasks = useless?.repairs.flat().filter((fault) => /^L0: .* names a task id/.test(fault)) ?? [];
  return [
    exactly('Edits that name a task id and fail L0', namingTasks.length, 1),
    exactly('Useless edits rolled back', Number(useless?.outcome === 'rolled_back'), 1),
    exactly(
      'Harmful edits rolled back',
      Number(harmful?.outcome === 'rolled_back' && harmful.gate!.searchDelta < 0),
      1,
    ),
    exactly('Fixes promoted', Number(fix?.outcome === 'promoted'), 1),
    { name: 'Test, with the planted weakness', value: percent(report?.test.baseline.estimate), unit: '%' },
    { ...exactly('Test, with the promoted harness', percent(report?.test.final.estimate), 100), unit: '%' },
    { name: 'Rollouts on real desktops', value: rollouts, unit: '' },
    { name: 'The whole campaign', value: seconds, unit: 's' },
  ];
}

/** A whole campaign on real desktops. Only the models are stand-ins. */
export default async function measure(): Promise<Figure[]> {
  const [folder, server] = await Promise.all([
    mkdtemp(join(tmpdir(), 'reprise-bench-')),
    startInstantModel(reply),
  ]);
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const stage = new Stage('unused', {
    ...process.env,
    REPRISE_HOME: join(folder, 'home'),
    OPENAI_BASE_URL: endpoint,
    OPENAI_API_KEY: '',
  });
  try {
    await stage.json('optimize', 'init', 'planted', '--config', await writePlantedCampaign(folder, size));
    const started = performance.now();
    await stage.json('optimize', 'run', 'planted');
    const ended = await stage.json<ShownCampaign>(
      'optimize',
      'test',
      'planted',
      '--reason',
      'The search has ended.',
    );
    console.error(`${ledgerText(ended.ledger)}\n${statusText(ended)}`);
    return figuresOf(ended, (performance.now() - started) / 1000);
  } finally {
    await stage.reprise(['down']);
    server.close();
    await rm(folder, { recursive: true });
  }
}
