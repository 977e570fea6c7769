import type { Command } from 'commander';
import { addLookCommands } from './look.ts';
import { addSandboxCommands } from './sandbox.ts';
import { addStackCommands } from './stack.ts';

/** In the order of `--help`. */
export const commandGroups: ((program: Command) => void)[] = [
  addLookCommands,
  addSandboxCommands,
  addStackCommands,
];
