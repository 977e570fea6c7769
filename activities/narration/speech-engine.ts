import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { makePrivateFolder } from '../store/private-files.ts';

const [engine, version] = ['@huggingface/transformers', '4.3.2'];

export type Heard = { chunks?: { text: string; timestamp: [number | null, number | null] }[] };
type Recogniser = ((samples: Float32Array, options: object) => Promise<Heard>) & {
  model: { generation_config?: { is_multilingual?: boolean } };
  dispose(): Promise<void>;
};

/** As much of Transformers.js as is used here. */
type Transformers = {
  pipeline: (task: 'automatic-speech-recognition', model: string, options: object) => Promise<Recogniser>;
};

async function install(cache: string, folder: string): Promise<void> {
  await makePrivateFolder(cache);
  const draft = await mkdtemp(join(cache, 'draft-'));
  try {
    await writeFile(join(draft, 'package.json'), JSON.stringify({ dependencies: { [engine]: version } }));
    const args = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'];
    await promisify(execFile)('npm', args, { cwd: draft, shell: process.platform === 'win32' });
    await rename(draft, folder);
  } catch (error) {
    // Another command may have installed it meanwhile.
    if (existsSync(folder)) return;
    throw new UsageError(
      `The speech engine could not be installed. Check that npm can reach its registry.\n${messageOf(error)}`,
    );
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** It is several times the size of all the rest of Reprise, so it is installed when it is first needed. */
export async function loadSpeechEngine(cache: string, tell: (news: string) => void): Promise<Transformers> {
  const folder = join(cache, `transformers-${version}`);
  if (!existsSync(folder)) {
    tell(`Installing the speech engine in ${folder}. This happens once.`);
    await install(cache, folder);
  }
  return createRequire(join(folder, 'package.json'))(engine) as Transformers;
}
