import type { Counts } from './evaluation.ts';

/** Where results are written as files, unless a command names a folder. */
export const resultsFolder = 'reprise-results';

export function describeEpisodes({ scheduled, notRun, ...ended }: Counts): string {
  const words = { infrastructure: 'lost to infrastructure' } as Record<string, string>;
  const parts = Object.entries(ended).flatMap(([verdict, count]) =>
    count > 0 ? `${count} ${words[verdict] ?? verdict}` : [],
  );
  return `${scheduled - notRun} of ${scheduled} episodes done${parts.length > 0 ? `: ${parts.join(', ')}` : ''}`;
}
