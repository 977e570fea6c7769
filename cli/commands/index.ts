import type { Command } from 'commander';
import { addArenaCommands } from './arena.ts';
import { addBatchCommands } from './batch.ts';
import { addConsoleCommand } from './console.ts';
import { addEvalCommand } from './eval.ts';
import { addGcCommand } from './gc.ts';
import { addInstructionCommands } from './instructions.ts';
import { addLookCommands } from './look.ts';
import { addMcpCommand } from './mcp.ts';
import { addModelCommands } from './models.ts';
import { addNarrationCommand } from './narration.ts';
import { addOptimizeCommand } from './optimize.ts';
import { addPackFolderCommands } from './pack-folders.ts';
import { addPackCommands } from './packs.ts';
import { addReceiptCommands } from './receipts.ts';
import { addReconcileCommand } from './reconcile.ts';
import { addRunCommands } from './run.ts';
import { addSandboxCommands } from './sandbox.ts';
import { addSchedulesCommand } from './schedules.ts';
import { addSchemaCommand } from './schema.ts';
import { addSetupCommands } from './setup.ts';
import { addSplitsCommand } from './splits.ts';
import { addStackCommands } from './stack.ts';
import { addTaskCommands } from './tasks.ts';
import { addStudyCommands } from './study.ts';
import { addTeachCommands } from './teach.ts';
import { addWorkerCommand } from './worker.ts';
import { addTargetCommands } from './targets.ts';

/** In the order of `--help`. */
export const commandGroups: ((program: Command) => void)[] = [
  addConsoleCommand,
  addTeachCommands,
  addNarrationCommand,
  addPackCommands,
  addRunCommands,
  addInstructionCommands,
  addReceiptCommands,
  addBatchCommands,
  addReconcileCommand,
  addSchedulesCommand,
  addEvalCommand,
  addArenaCommands,
  addSplitsCommand,
  addOptimizeCommand,
  addStudyCommands,
  addPackFolderCommands,
  addTaskCommands,
  addModelCommands,
  addMcpCommand,
  addLookCommands,
  addTargetCommands,
  addSandboxCommands,
  addSetupCommands,
  addStackCommands,
  addGcCommand,
  addSchemaCommand,
  addWorkerCommand,
];
