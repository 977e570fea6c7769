import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { table } from '../../cli/output.ts';
import type { Figure } from './figure.ts';

const suffix = '.bench.ts';
const known = readdirSync(import.meta.dirname).flatMap((file) =>
  file.endsWith(suffix) ? [file.slice(0, -suffix.length)] : [],
);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

const number = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: 'morePrecision',
});

async function measure(benchmark: string): Promise<string[][]> {
  console.error(`Measuring ${benchmark}`);
  try {
    const { default: run } = (await import(`./${benchmark}${suffix}`)) as {
      default: () => Promise<Figure[]>;
    };
    return (await run()).map(({ name, value, unit, goal = '', met }) => {
      if (met === false) process.exitCode = 1;
      return [
        benchmark,
        name,
        `${number.format(value)} ${unit}`,
        goal,
        met === undefined ? '' : met ? 'met' : 'MISSED',
      ];
    });
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
    return [[benchmark, messageOf(error).slice(0, 60), '', '', 'FAILED']];
  }
}

process.env.AWS_EC2_METADATA_DISABLED = 'true';
const machine = `${availableParallelism()} x ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)} at the start`;
const rows = [['BENCHMARK', 'FIGURE', 'VALUE', 'GOAL', '']];
for (const benchmark of chosen) rows.push(...(await measure(benchmark)));
console.log(`${machine}\n\n${table(rows)}`);
