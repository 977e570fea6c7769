import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installFromCondaForge, toolFolder } from './conda.js';
import { ask, SetupError } from './shell.js';

/** The S3 server that the store is tested against. */
export function ensureSeaweed() {
  if (existsSync(join(toolFolder('seaweedfs'), 'bin/weed')) || ask('weed', ['version'])) return;
  if (!installFromCondaForge('seaweedfs', 'seaweedfs=4.18')) {
    throw new SetupError(
      'The tests need SeaweedFS. Put "weed" on PATH, or install micromamba so that set-up can fetch it.',
    );
  }
}
