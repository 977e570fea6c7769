import type { Action } from '../../artifacts-schema/step.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { namesIn, reference } from '../../artifacts-schema/template.ts';

function subjectOf({ element, text }: Target): string {
  if (!element) return text === undefined ? 'the pictured control' : `"${text}"`;
  const words = (element.name ?? element.label)?.trim().slice(0, 60);
  return `the ${element.role}${words ? ` "${words}"` : ''}${element.row === undefined ? '' : ` in the row of ${element.row}`}`;
}

const chordOf = (modifiers: string[] = [], last: string) => [...modifiers, last].join('+');

/** One line for a step. It names parameters and never typed text, since Temporal's history keeps it. */
export function summarise(action: Action, target: Target | undefined): string {
  const subject = target ? subjectOf(target) : '';
  switch (action.kind) {
    case 'type':
      return `Type ${namesIn(action.text).map(reference).join(' and ') || 'text'}${subject && ` into ${subject}`}`;
    case 'key':
      return `Press ${chordOf(action.modifiers, action.key)}${action.times ? ` ${action.times} times` : ''}`;
    case 'click': {
      const verb = ['Click', 'Double-click', 'Triple-click'][action.count - 1] ?? 'Click';
      return `${chordOf(action.modifiers, verb)} ${subject}${action.button === 'left' ? '' : ` with the ${action.button} button`}`;
    }
    case 'drag':
      return `Drag ${action.onto ? `${subject} onto ${subjectOf(action.onto.target)}` : `in ${subject}`}`;
    case 'hold':
      return `Hold ${subject} for ${action.durationMs} ms`;
    case 'scroll':
      return `Scroll ${subject}`;
    case 'tick':
      return `Set ${subject} to ${action.on}`;
    case 'read':
      return `Read ${action.into} from ${subject}`;
    case 'hover':
      return `Point at ${subject}`;
  }
}
