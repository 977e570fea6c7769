import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { FileText, ignoredOptions, metric, noOptions, Value } from './metric.ts';
import { contains, equal, holdsAll, isPattern, isRecord, regExpOf } from './python.ts';

const Fields = z.record(z.string(), Value);

/** Nothing for what cannot be read, which is the fault of whoever did the task. */
function parsed(text: string, parse: (text: string) => unknown = JSON.parse): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

const key = z.array(z.union([z.string(), z.int()]));
const Rule = z.union([
  z.object({ key, method: z.enum(['eq', 'ne']), ref: Value }),
  z.object({ key, method: z.enum(['lt', 'le', 'gt', 'ge']), ref: z.number() }),
  z.object({ key, method: z.enum(['re', 're.I', 're.IGNORECASE']), ref: z.string().refine(isPattern) }),
  z.object({ key, method: z.string().regex(/^approx:\d*\.?\d+$/), ref: z.number() }),
]);
type Rule = z.infer<typeof Rule>;

/** Nothing where Python would raise, which fails the whole check. */
function satisfies(value: unknown, { method, ref }: Rule): boolean | undefined {
  if (method === 'eq' || method === 'ne') return equal(value, ref) === (method === 'eq');
  if (typeof ref === 'string')
    return typeof value === 'string' ? regExpOf(ref, method !== 're').test(value) : undefined;
  const isNumber = typeof value === 'number' || typeof value === 'boolean';
  const above = Number(value) - Number(ref);
  if (method.startsWith('approx:'))
    return (
      (isNumber || (typeof value === 'string' && value.trim() !== '')) &&
      Math.abs(above) <= Number(method.slice(7))
    );
  return isNumber ? { lt: above < 0, le: above <= 0, gt: above > 0, ge: above >= 0 }[method] : undefined;
}

const inner = (value: unknown, step: string | number): unknown => {
  if (typeof step === 'number') return Array.isArray(value) ? value.at(step) : undefined;
  return isRecord(value) && Object.hasOwn(value, step) ? value[step] : undefined;
};

function meetsRules(data: unknown, { expect, unexpect }: { expect: Rule[]; unexpect: Rule[] }): boolean {
  const at = (rule: Rule) => rule.key.reduce(inner, data);
  return (
    expect.every((rule) => at(rule) !== undefined && satisfies(at(rule), rule)) &&
    unexpect.every((rule) => satisfies(at(rule) ?? null, rule) === false)
  );
}

/** One of a list of choices, or a part of the text. */
function occursIn(found: unknown, wanted: unknown): boolean {
  if (!Array.isArray(wanted)) return typeof wanted === 'string' && contains(found, wanted);
  return wanted.some((choice) =>
    Array.isArray(found) ? contains(found, choice) : typeof found === 'string' && found === choice,
  );
}

export const jsonMetrics = {
  check_json: metric(
    [
      FileText,
      z.object({ expect: z.array(Rule).default([]), unexpect: z.array(Rule).default([]) }),
      z.strictObject({ is_yaml: z.boolean().optional() }),
    ],
    (text, rules, { is_yaml }) => {
      const data = is_yaml
        ? (parsed(text, (yaml) => parseYaml(yaml, { version: '1.1', uniqueKeys: false })) ?? undefined)
        : parsed(text);
      return data !== undefined && meetsRules(data, rules);
    },
  ),
  check_json_settings: metric(
    [FileText, z.object({ expected: Fields }), ignoredOptions],
    (text, { expected }) => {
      const data = parsed(text);
      return isRecord(data) && holdsAll(data, expected);
    },
  ),
  check_json_keybindings: metric(
    [FileText, z.object({ expected: Value }), ignoredOptions],
    (text, { expected }) =>
      contains(
        [text, text.replace(/^.*\n?/, '')].map((json) => parsed(json)).find(Array.isArray) ?? [],
        expected,
      ),
  ),
  check_direct_json_object: metric(
    [
      Value,
      z.object({
        expected: Fields.refine((fields) => !fields.ignore_list_order, 'ignore_list_order is not supported'),
        expect_in_result: z.boolean().optional(),
      }),
      noOptions,
    ],
    (result, { expected, expect_in_result }) => {
      const data = typeof result === 'string' ? parsed(result.replaceAll("'", '"')) : result;
      const matches = expect_in_result ? occursIn : equal;
      return (
        isRecord(data) &&
        Object.entries(expected).every(([name, value]) => matches(inner(data, name) ?? null, value))
      );
    },
  ),
};
