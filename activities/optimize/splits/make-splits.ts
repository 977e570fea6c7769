import { join } from 'node:path';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import { readIfPresent, writePrivateFile } from '../../store/private-files.ts';
import { asJson } from '../user-files.ts';
import { apportion, type Splits } from './apportion.ts';
import { familyOf, readSuite, readTaskFiles, seal, sealedFile, suiteOf, summaryOf } from './suites.ts';

export type SplitOptions = Partial<Omit<Splits<number>, 'unused'>> &
  Record<'examples' | 'universe' | 'seed' | 'outDir', string>;

const published = { split: 80, universe: 361 };

function sizesOf(total: number, options: SplitOptions): Splits<number> {
  const usual = Math.max(
    1,
    Math.min(published.split, Math.round((total * published.split) / published.universe)),
  );
  const { search = usual, validation = usual, test = Math.max(1, total - search - validation) } = options;
  const unused = total - search - validation - test;
  if (unused >= 0) return { search, validation, test, unused };
  throw new UsageError(
    `${options.universe} has ${total} tasks, which is too few for ${search}, ${validation} and ${test}. Lower --search, --validation or --test.`,
  );
}

/** Splits are fixed for good, so other ones are never written over. */
async function writeOnce(folder: string, documents: Record<string, unknown>): Promise<void> {
  const files = Object.entries(documents).map(
    ([name, document]) => [join(folder, name), asJson(document)] as const,
  );
  try {
    for (const [path, text] of files)
      if (((await readIfPresent(path))?.toString() ?? text) !== text)
        throw new Error(`${path} holds other splits`);
    for (const [path, text] of files) await writePrivateFile(path, text);
  } catch (error) {
    throw new UsageError(`The splits were not written: ${messageOf(error)}. Choose another --out-dir.`);
  }
}

export async function makeSplits(options: SplitOptions) {
  const tasks = await readSuite(options.universe);
  const files = await readTaskFiles(options.examples, tasks);
  const families = [...Map.groupBy(tasks, (task) => familyOf(task, files.get(task))).values()];
  const { search, validation, test } = apportion(families, sizesOf(tasks.length, options), options.seed);
  if ([search, validation, test].some(({ length }) => length === 0))
    throw new UsageError(
      `A split would be empty, since the variants of a family stay together and ${options.universe} has ${families.length} families. Add tasks, or change the sizes.`,
    );
  const sealed = seal(test);
  await writeOnce(options.outDir, {
    'search.json': suiteOf(search),
    'validation.json': suiteOf(validation),
    [sealedFile]: sealed,
  });
  return {
    ...{
      seed: options.seed,
      outDir: options.outDir,
      search: summaryOf(search),
      validation: summaryOf(validation),
    },
    test: { ...summaryOf(test), commitment: sealed.commitment },
    withoutFile: tasks.length - files.size,
  };
}
