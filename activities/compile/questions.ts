import { createHash } from 'node:crypto';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Question } from '../../artifacts-schema/pack.ts';

/** What the compiler will not guess. A question's id comes from its text, so it is the same at every compile. */
export class Questions {
  readonly open: Question[] = [];
  private readonly answers: Record<string, string>;

  constructor(answers: Record<string, string>) {
    this.answers = answers;
  }

  /** The person's answer, or nothing while the question is open. */
  ask(text: string, choices: string[]): string | undefined {
    const id = `q${createHash('sha256').update(text).digest('hex').slice(0, 4)}`;
    const answer = this.answers[id];
    if (answer !== undefined && !choices.includes(answer)) {
      throw new UsageError(`"${answer}" does not answer ${id}. Choose from: ${choices.join(', ')}.`);
    }
    if (answer === undefined && !this.open.some((question) => question.id === id))
      this.open.push({ id, text, choices });
    return answer;
  }
}
