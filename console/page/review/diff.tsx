import { type RequestOf, useAnswer } from '../api.ts';
import { t } from '../language.ts';
import { Loaded, Notice } from '../parts/states.tsx';

function Line({ line }: { line: string }) {
  if (/^(@@|--- (a\/|\/dev)|\+\+\+ (b\/|\/dev))/.test(line)) return <div class="hunk">{line}</div>;
  return line.startsWith('+') ? (
    <ins>{line}</ins>
  ) : line.startsWith('-') ? (
    <del>{line}</del>
  ) : (
    <div>{line}</div>
  );
}

export const UnifiedDiff = ({ text }: { text: string }) => (
  <div class="diff">
    {text.split('\n').map((line) => (
      <Line line={line} />
    ))}
  </div>
);

export const Diff = (request: RequestOf<'diff'>) => (
  <Loaded answer={useAnswer('diff', request)}>
    {({ hunks }) =>
      hunks?.length ? (
        <UnifiedDiff
          text={hunks
            .flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines])
            .join('\n')}
        />
      ) : (
        <Notice tone="plain">{hunks ? t('They are the same.') : t('They differ throughout.')}</Notice>
      )
    }
  </Loaded>
);
