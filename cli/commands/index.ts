import type { Command } from 'commander';
import { addLookCommands } from './look.ts';
import { addPackFolderCommands } from './pack-folders.ts';
import { addPackCommands } from './packs.ts';
import { addSandboxCommands } from './sandbox.ts';
import { addStackCommands } from './stack.ts';

/** In the order of `--help`. */
export const commandGroups: ((program: Command) => void)[] = [
  addPackCommands,
  addPackFolderCommands,
  addLookCommands,
  addSandboxCommands,
  addStackCommands,
];
