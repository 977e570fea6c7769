import type { Step } from '../../artifacts-schema/step.ts';
import type { Demonstration } from './demonstration.ts';
import type { PackWindows } from './pack-windows.ts';
import type { Parameters } from './parameters.ts';
import type { Restless } from './restless.ts';
import type { Targets } from './targets.ts';

/** What the parts of the compiler share while they work through one demonstration. */
export type Workbench = {
  demonstration: Demonstration;
  parameters: Parameters;
  restless: Restless;
  targets: Targets;
  windows: PackWindows;
};

/** The part of a step that says what to do and where. */
export type Doing = Pick<Step, 'action' | 'target' | 'needs'>;
