import type { Category, StepOutcome } from '../../../artifacts-schema/optimize/findings.ts';
import type { ActionKind } from '../../../artifacts-schema/optimize/rollout.ts';

const ofCode: Partial<Record<StepOutcome, Category>> = {
  changed_not_committed: 'CODE_RESULT_NOT_REFLECTED',
  changed_wrong_content: 'CODE_OUTPUT_WRONG',
  error_reported: 'CODE_ERROR_LOOP',
  no_change: 'CODE_ERROR_LOOP',
};

const ofInput: Partial<Record<StepOutcome, Category>> = {
  no_change: 'ACTION_NO_EFFECT',
  landed_off_target: 'GROUNDING_MISS',
  wrong_window: 'INPUT_TO_WRONG_WINDOW',
  unintended_dialog: 'UNINTENDED_DIALOG',
  changed_not_committed: 'EDIT_NOT_COMMITTED',
  changed_wrong_content: 'APP_SEMANTICS_MISMATCH',
  error_reported: 'ERROR_SHOWN_NOT_HANDLED',
};

export const isEnding = (action: ActionKind): boolean => action === 'done' || action === 'fail';

/** No model chooses a category. */
export function categoryOf(action: ActionKind, outcome: StepOutcome, feasible: boolean): Category {
  if (outcome === 'exogenous_block') return 'EXOGENOUS';
  if (!feasible && action !== 'fail') return 'INFEASIBILITY_MISSED';
  if (feasible && action === 'fail' && outcome !== 'error_reported') return 'INFEASIBILITY_MISJUDGED';
  if (isEnding(action))
    return outcome === 'error_reported' ? 'TERMINATION_WITHHELD' : 'PREMATURE_TERMINATION';
  if (action === 'code_agent') return ofCode[outcome] ?? 'CODE_OUTPUT_UNVERIFIED';
  return ofInput[outcome] ?? 'TARGET_OR_ROUTE_CHOICE';
}
