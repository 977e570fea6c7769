import { declaredFileOperations } from './declared-files.ts';
import { desktopOperations } from './desktop.ts';
import type { Operations } from './operation.ts';
import { presenceOperations } from './presence.ts';
import { recordOperations } from './record.ts';
import { sceneOperations } from './scene.ts';
import { stepOperations } from './steps.ts';
import { verifyOperations } from './verify.ts';

/** All that a target agent answers. */
export const agentOperations = {
  ...desktopOperations,
  ...presenceOperations,
  ...stepOperations,
  ...sceneOperations,
  ...recordOperations,
  ...verifyOperations,
  ...declaredFileOperations,
} satisfies Operations;
export type AgentOperations = typeof agentOperations;
