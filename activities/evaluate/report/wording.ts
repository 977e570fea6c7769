import type { Difference, Rate, Spread } from '../../../artifacts-schema/statistics.ts';

export const unknown = 'n/a';

export type Format = (value: number) => string;

const formatOf = (options: Intl.NumberFormatOptions): Format => {
  const format = new Intl.NumberFormat('en', options);
  return (value) => format.format(value);
};

export const plain = formatOf({ maximumFractionDigits: 1 });
export const percent = formatOf({ style: 'percent', maximumFractionDigits: 1 });
export const dollars = formatOf({ style: 'currency', currency: 'USD', maximumFractionDigits: 4 });
export const points: Format = (difference) => plain(difference * 100);
const hundredths = formatOf({ maximumFractionDigits: 2 });
export const seconds: Format = (ms) => hundredths(ms / 1000);
export const probability: Format = (p) => (p < 0.001 ? '<0.001' : p.toFixed(3));

export const figure = (value: number | null | undefined, format: Format): string =>
  value === null || value === undefined ? unknown : format(value);

export const rateText = ({ count, total, rate, interval }: Rate): string =>
  rate === null || !interval
    ? unknown
    : `${count}/${total}, ${percent(rate)} (${interval.map(points).join(' to ')})`;

export const spreadText = (spread: Spread, format: Format): string =>
  spread ? `${format(spread.median)} (${format(spread.q1)} to ${format(spread.q3)})` : unknown;

export function differenceText({ estimate, interval }: Difference, format: Format): string {
  if (estimate === null) return unknown;
  return `${estimate > 0 ? '+' : ''}${format(estimate)} (${interval ? interval.map(format).join(' to ') : 'no interval'})`;
}
