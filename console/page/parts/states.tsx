import { CircleAlert, CircleCheck, Inbox, Info, LoaderCircle, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import type { Answer, Task } from '../api.ts';
import { t, term } from '../language.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

const tones: Record<Exclude<Tone, 'plain'>, string[]> = {
  good: ['verified', 'confirmed', 'done', 'supported', 'finished', 'passed', 'promoted', 'accepted'],
  bad: [
    'failed_execution',
    'halted',
    'refuted',
    'rejected',
    'damaged',
    'failed',
    'rolled_back',
    'contradicted',
  ],
  warn: [
    'reconciliation_required',
    'unknown',
    'waiting',
    'draft',
    'indeterminate',
    'advisory',
    'commit',
    'paused',
    'capped',
    'infrastructure',
  ],
  busy: ['running', 'open', 'completed_unverified'],
};

export const toneOf = (word: string): Tone =>
  (Object.entries(tones).find(([, words]) => words.includes(word))?.[0] as Tone | undefined) ?? 'plain';

export const Badge = ({ word }: { word: string }) => (
  <span class={`badge ${toneOf(word)}`}>{term(word)}</span>
);

const icons = { good: CircleCheck, bad: CircleAlert, warn: TriangleAlert, busy: Info, plain: Info };

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  const Icon = icons[tone];
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export const Spinner = () => <LoaderCircle class="spin" />;

/** What a task is waiting for, or why it failed. */
export function Progress({ task: { busy, note, error } }: { task: Task }) {
  if (error) return <Notice tone="bad">{error}</Notice>;
  return busy ? (
    <p class="row muted" role="status">
      <Spinner /> {note ?? t('Working…')}
    </p>
  ) : null;
}

type EmptyProps = { title: string; children?: ComponentChildren; href?: string; action?: string };

export const Empty = ({ title, children, href, action }: EmptyProps) => (
  <div class="empty">
    <Inbox />
    <h2>{title}</h2>
    {children && <p>{children}</p>}
    {href && (
      <a class="button primary" href={href}>
        {action}
      </a>
    )}
  </div>
);

export function Loaded<T>({
  answer,
  children,
}: {
  answer: Answer<T>;
  children: (value: T) => ComponentChildren;
}) {
  const { value, error, reload } = answer;
  return (
    <>
      {error && (
        <Notice tone="bad">
          {error}{' '}
          <button type="button" class="link" onClick={reload}>
            {t('Try again')}
          </button>
        </Notice>
      )}
      {value !== undefined && children(value)}
      {value === undefined && !error && (
        <div class="empty" aria-busy>
          <Spinner />
        </div>
      )}
    </>
  );
}
