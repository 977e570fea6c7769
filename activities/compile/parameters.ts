import { createHash } from 'node:crypto';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Parameter, Question } from '../../artifacts-schema/pack.ts';
import { literal, parametersIn, reference, type Values } from '../../artifacts-schema/template.ts';
import type { Trace } from '../../artifacts-schema/trace.ts';
import { bindValues, type Doubt } from './binding.ts';
import type { Entry } from './entries.ts';
import { secretSlot } from './gestures.ts';
import { freeName } from './names.ts';

const keepText = 'literal';

/** Decides which text stands for which parameter, and keeps the questions that it cannot decide. */
export class Parameters {
  readonly all: Record<string, Parameter> = {};
  readonly questions: Question[] = [];
  readonly declared: Values;
  private readonly proposed: Values = {};
  private readonly answers: Record<string, string>;

  constructor({ parameters, secrets }: Trace, answers: Record<string, string>) {
    [this.declared, this.answers] = [{ ...parameters }, answers];
    for (const [name, example] of Object.entries(parameters)) this.all[name] = { type: 'text', example };
    for (const name of secrets) this.all[name] = { type: 'secret' };
  }

  /** Every value that a run can change, but for the secrets. */
  get values(): Values {
    return { ...this.proposed, ...this.declared };
  }

  /** The template for typed text. Text with no declared value in it becomes a parameter named from its field. */
  typed({ text, secrets }: Entry, fieldName: string): string {
    const pieces = text
      .split(secretSlot)
      .map((piece) => this.bind(piece, `typed into ${fieldName || 'a field'}`));
    const template = pieces.reduce(
      (joined, piece, index) =>
        joined + reference(secrets[index - 1] ?? this.add(fieldName, 'password', { type: 'secret' })) + piece,
    );
    const holdsDeclared =
      Object.values(this.declared).includes(text) ||
      this.questions.some((question) => question.text.includes(JSON.stringify(text)));
    if (parametersIn(template).length > 0 || holdsDeclared || text.trim() === '') return template;
    const name = this.add(fieldName, 'text', { type: 'text', default: text });
    this.proposed[name] = text;
    return reference(name);
  }

  /** Binds declared values. `place` tells the person where the text was, should they have to be asked. */
  bind(text: string, place: string): string {
    return bindValues(text, this.declared, (doubt) => this.ask(doubt, place));
  }

  /** The template for the name of something that was picked from among others, such as a row. */
  picked(text: string, place: string): string {
    const template = this.bind(text, place);
    const [proposed] =
      Object.entries(this.proposed).find(([, value]) => value === text && value.length > 3) ?? [];
    return proposed !== undefined && template === literal(text) ? reference(proposed) : template;
  }

  /** The template for text that the application wrote. Where a doubt is over chance alone, the text stays as it is. */
  written(text: string): string {
    return bindValues(text, this.values, (doubt) => {
      const declared = doubt.parameters.filter((name) => Object.hasOwn(this.declared, name));
      if (declared.length > 1) return this.ask({ ...doubt, parameters: declared }, 'in the watched data');
      return doubt.value === text ? (declared[0] ?? doubt.parameters[0]) : undefined;
    });
  }

  ask({ text, value, parameters }: Doubt, place: string): string | undefined {
    const quoted = JSON.stringify(text);
    const subject = value === text ? quoted : `the ${JSON.stringify(value)} of ${quoted}`;
    const answer = this.answer(
      `Is ${subject}, ${place}, the value of ${parameters.join(' or of ')}, or fixed text?`,
      [...parameters, keepText],
    );
    return answer === keepText ? undefined : answer;
  }

  /** A run would take a new value for such a parameter and do just as the demonstration did. */
  questionUnused(used: string[]): void {
    for (const [name, { type }] of Object.entries(this.all)) {
      if (used.includes(name) || this.questions.some(({ choices }) => choices.includes(name))) continue;
      const value = type === 'secret' ? 'The value' : JSON.stringify(this.declared[name]);
      const text = `${value} of ${name} was never typed or clicked as a whole value or word. Record again with the value as it is used, or drop the parameter.`;
      if (!this.answer(text, ['drop'])) continue;
      delete this.all[name];
      delete this.declared[name];
    }
  }

  private answer(text: string, choices: string[]): string | undefined {
    const id = `q${createHash('sha256').update(text).digest('hex').slice(0, 4)}`;
    const answer = this.answers[id];
    if (answer !== undefined && !choices.includes(answer))
      throw new UsageError(`"${answer}" does not answer ${id}. Choose from: ${choices.join(', ')}.`);
    if (answer === undefined && !this.questions.some((question) => question.id === id))
      this.questions.push({ id, text, choices });
    return answer;
  }

  private add(fieldName: string, fallback: string, parameter: Parameter): string {
    const name = freeName(fieldName, fallback, '_', this.all);
    this.all[name] = parameter;
    return name;
  }
}
