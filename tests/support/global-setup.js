import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export default function build() {
  process.env.AWS_EC2_METADATA_DISABLED = 'true';
  execFileSync(
    process.execPath,
    ['--no-deprecation', join(import.meta.dirname, '../../scripts/build/main.ts')],
    {
      stdio: 'inherit',
    },
  );
}
