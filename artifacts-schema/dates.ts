import { format } from 'date-fns/format';
import { isMatch } from 'date-fns/isMatch';
import { parseISO } from 'date-fns/parseISO';

export const isIsoDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && isMatch(text, 'yyyy-MM-dd');

/** `layout` is in the Unicode letters for dates, such as `dd/MM/yyyy`. A blank date stays blank. */
export const writeDate = (iso: string, layout: string): string =>
  iso === '' ? '' : format(parseISO(iso), layout);

/** A template's name for a date in a layout. */
export const inLayout = (parameter: string, layout: string): string => `${parameter}:${layout}`;

export const isDateLayout = (layout: string): boolean =>
  /^(d{1,2}|M{1,4}|yyyy|yy|[^\p{ASCII}]|[-/., ])+$/u.test(layout);
