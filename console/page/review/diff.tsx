import { type RequestOf, useAnswer } from '../api.ts';
import { t } from '../language.ts';
import { Loaded, Notice } from '../parts/states.tsx';

export type Hunk = { oldStart: number; newStart: number; lines: string[] };

const Line = ({ line }: { line: string }) =>
  line.startsWith('+') ? <ins>{line}</ins> : line.startsWith('-') ? <del>{line}</del> : <div>{line}</div>;

export const Hunks = ({ hunks }: { hunks: Hunk[] }) => (
  <div class="diff">
    {hunks.map(({ oldStart, newStart, lines }) => (
      <>
        <div class="hunk">{`@@ -${oldStart} +${newStart} @@`}</div>
        {lines.map((line) => (
          <Line line={line} />
        ))}
      </>
    ))}
  </div>
);

export const Diff = (request: RequestOf<'diff'>) => (
  <Loaded answer={useAnswer('diff', request)}>
    {({ hunks }) =>
      hunks?.length ? (
        <Hunks hunks={hunks} />
      ) : (
        <Notice tone="plain">{hunks ? t('They are the same.') : t('They differ throughout.')}</Notice>
      )
    }
  </Loaded>
);
