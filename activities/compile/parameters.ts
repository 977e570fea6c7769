import type { Parameter } from '../../artifacts-schema/parameter.ts';
import { truthOf } from '../../artifacts-schema/parameter-text.ts';
import {
  anyText,
  literal,
  parameterOf,
  parametersIn,
  reference,
  type Values,
} from '../../artifacts-schema/template.ts';
import type { Trace } from '../../artifacts-schema/trace.ts';
import { lettersAndDigits } from '../../targets/perception/typed-text.ts';
import { bindValues, type Doubt } from './binding.ts';
import { declare } from './declared.ts';
import type { Entry } from './entries.ts';
import { firstEventOf, secretSlot } from './gestures.ts';
import { freeName } from './names.ts';
import type { Questions } from './questions.ts';

const keepText = 'literal';

/** Decides which text stands for which parameter. */
export class Parameters {
  readonly all: Record<string, Parameter> = {};
  /** The demonstrated text of each name that a template can use, what has been read so far included. */
  readonly declared: Values = {};
  private readonly proposed: Values = {};
  /** The template of each text that was typed with a declared value as a part of it. */
  readonly typedTexts = new Map<string, string>();
  private readonly readings: string[] = [];
  private readonly questions: Questions;

  constructor(
    { parameters, optional, secrets }: Pick<Trace, 'parameters' | 'optional' | 'secrets'>,
    questions: Questions,
  ) {
    this.questions = questions;
    for (const [name, example] of Object.entries(parameters)) {
      const { parameter, texts } = declare(name, example, optional.includes(name));
      this.all[name] = parameter;
      Object.assign(this.declared, texts);
    }
    for (const name of secrets) this.all[name] = { type: 'secret' };
  }

  /** Every text that can differ from run to run, but for the secrets. */
  get values(): Values {
    return { ...this.proposed, ...this.declared };
  }

  /** Those of them that are known before a run begins, which is when verifiers first look. */
  get given(): Values {
    return Object.fromEntries(Object.entries(this.values).filter(([name]) => !this.readings.includes(name)));
  }

  read(name: string, value: string): void {
    this.readings.push(name);
    if (!Object.values(this.declared).includes(value)) this.declared[name] = value;
  }

  /** The template for typed text. Text with no declared value in it becomes a parameter named from its field. */
  typed(entry: Entry, fieldName: string): string {
    const { text, secrets } = entry;
    const asked = this.questions.open.length;
    const place = `typed into ${fieldName || 'a field'} at trace event ${firstEventOf(entry)}`;
    const secretAt = (index: number) => secrets[index] ?? this.add(fieldName, 'password', { type: 'secret' });
    const template = text
      .split(secretSlot)
      .map((piece) => this.bind(piece, place))
      .reduce((joined, piece, index) => joined + reference(secretAt(index - 1)) + piece);
    if (
      secrets.length === 0 &&
      parametersIn(template).length > 0 &&
      !Object.values(this.declared).includes(text)
    )
      this.typedTexts.set(text, template);
    const undecided = this.questions.open.length > asked;
    if (parametersIn(template).length > 0 || undecided || text.trim() === '') return template;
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
    const template =
      this.typedTexts.get(text) ??
      bindValues(text, this.values, (doubt) => {
        const declared = doubt.parameters.filter((name) => Object.hasOwn(this.declared, name));
        if (declared.length > 1) return this.ask({ ...doubt, parameters: declared }, 'in the watched data');
        return doubt.value === text ? (declared[0] ?? doubt.parameters[0]) : undefined;
      });
    return this.readings.reduce((bound, name) => bound.split(reference(name)).join(anyText), template);
  }

  ask({ text, value, parameters }: Doubt, place: string): string | undefined {
    const quoted = JSON.stringify(text);
    const subject = value === text ? quoted : `the ${JSON.stringify(value)} of ${quoted}`;
    const question = `Is ${subject}, ${place}, the value of ${parameters.join(' or of ')}, or fixed text?`;
    const answer = this.questions.ask(question, [...parameters, keepText]);
    return answer === keepText ? undefined : answer;
  }

  /** Parameters that were declared as true or false, and that no check box stands for yet. */
  unboundTruths(): string[] {
    return Object.keys(this.all).filter(
      (name) => this.all[name]?.type === 'text' && /^(true|false|yes|no)$/i.test(this.declared[name] ?? ''),
    );
  }

  /** The parameter that a check box stands for. `surelyABox` allows a question where their names differ. */
  truthFor(caption: string, surelyABox: boolean): string | undefined {
    const candidates = this.unboundTruths();
    const [named, ...others] = candidates.filter((name) =>
      lettersAndDigits(caption).includes(lettersAndDigits(name)),
    );
    const question = `Does the check box ${JSON.stringify(caption)} stand for ${candidates.join(' or for ')}, or is it always set the same?`;
    const name =
      named && others.length === 0
        ? named
        : surelyABox
          ? this.questions.ask(question, [...candidates, keepText])
          : undefined;
    const parameter = name === undefined ? undefined : this.all[name];
    if (name === undefined || !parameter) return undefined;
    this.all[name] = { ...parameter, type: 'boolean', example: String(truthOf(parameter.example ?? '')) };
    delete this.declared[name];
    return name;
  }

  /** Notes what a drop-down offered, if a parameter names the option that was chosen from it. */
  offer(template: string, choices: string[]): void {
    const [name = ''] = parametersIn(template);
    const parameter = this.all[name];
    if (parameter?.type === 'text' && template === reference(name))
      this.all[name] = { ...parameter, type: 'choice', choices };
  }

  /** A run would take a new value for such a parameter and do just as the demonstration did. */
  questionUnused(used: string[]): void {
    for (const [name, { example }] of Object.entries(this.all)) {
      const inQuestion = this.questions.open.some(({ choices }) => choices.map(parameterOf).includes(name));
      if (used.includes(name) || inQuestion) continue;
      const value = example === undefined ? 'The value' : JSON.stringify(example);
      const text = `${value} of ${name} was never typed or clicked as a whole value or word. Record again with the value as it is used, or drop the parameter.`;
      if (!this.questions.ask(text, ['drop'])) continue;
      delete this.all[name];
      for (const key of Object.keys(this.declared)) if (parameterOf(key) === name) delete this.declared[key];
    }
  }

  private add(fieldName: string, fallback: string, parameter: Parameter): string {
    const name = freeName(fieldName, fallback, '_', { ...this.all, ...this.declared });
    this.all[name] = parameter;
    return name;
  }
}
