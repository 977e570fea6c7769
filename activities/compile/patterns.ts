import { anyNumber, anyText, literal, partsOf, reference } from '../../artifacts-schema/template.ts';
import { bindValues } from './binding.ts';

const inText = (template: string, change: (text: string) => string): string =>
  partsOf(template)
    .map((part) => ('text' in part ? change(literal(part.text)) : reference(part.name)))
    .join('');

// Replacement functions, since `$` means something else in a replacement string.
const number = () => anyNumber;
const text = () => anyText;

/** Frees the numbers that change by themselves: counts in brackets, dates, times, and that of an untitled document. */
export const withCountersFree = (template: string): string =>
  inText(template, (words) =>
    words
      .replaceAll(/\b\d{1,4}(?:[-/.]\d{1,4}){2}\b|\b\d{1,2}(?::\d\d){1,2}\b|(?<=\()\d+(?=[) ])/g, number)
      .replaceAll(
        /(?<=(?:untitled|unsaved|unnamed|new|document|book|unbenannt|sans titre|sans nom|sin título|无标题|未命名)[ -]?)\d+/giu,
        number,
      ),
  );

export const withNumbersFree = (template: string): string =>
  inText(template, (words) => words.replaceAll(/\d+(?:[.,:/-]\d+)*/g, number));

/**
 * A pattern for what an application says about typed text, which it may shorten, expand or respell:
 * a title shows a path's last part, or the whole path of a bare name.
 */
export function echoPattern(said: string, typed: string[]): string {
  const pieces = typed.flatMap((value) => {
    const name = value.split(/[/\\]/).at(-1) ?? '';
    return [value, name, name.replace(/\.\w{1,5}$/, '')];
  });
  const bound = bindValues(
    said,
    Object.fromEntries(pieces.map((piece, index) => [`p${index}`, piece])),
    ({ parameters }) => parameters[0],
  );
  const freed = bound.replaceAll(/\S*(?:\$\{p\d+\}|[/\\])\S*/g, text);
  return withNumbersFree(freed).replaceAll(/\$\{\*\}(?:\W{0,3}\$\{[*#]\})+/g, text);
}

/** The opening of a message. What follows its first value is often looked up or worked out, and so differs by run. */
export function messagePattern(said: string, typed: string[]): string | undefined {
  const pattern = echoPattern(said, typed);
  const firstWords = /^\P{L}*\p{L}{2,}(?:\P{L}*?(?=\$\{\*\})|\P{L}+\p{L}+?(?=s?(?:\P{L}|$)))?/u.exec(
    pattern,
  )?.[0];
  // What is counted may be one or many.
  const counted = firstWords?.replace(/(?<=\$\{#\} \p{L}{2,}?)s?(?=\P{L})/u, text);
  return counted === undefined ? undefined : counted + anyText;
}
