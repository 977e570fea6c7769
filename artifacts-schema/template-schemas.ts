import { z } from 'zod';

export const ParameterName = z
  .string()
  .regex(/^\p{L}[\p{L}\p{N}_-]{0,63}$/u, 'expected a letter followed by up to 63 letters, digits, _ or -');

export const Values = z.record(ParameterName, z.string());
export type Values = z.infer<typeof Values>;

/** The text for every name that a template may use, which is more than the parameters. */
export const Texts = z.record(z.string(), z.string());

/** Text in which `${name}` stands for a parameter's value and `$$` for a dollar sign. */
export const Template = z.string();

/** A template to compare text with, in which `${*}` also stands for any text and `${#}` for any number. */
export const Pattern = z.string();
