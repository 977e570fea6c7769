import { ChevronLeft, ChevronRight, ExternalLink } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { t } from '../language.ts';

type Holder = { children?: ComponentChildren };

export const Header = ({
  title,
  beside,
  children,
}: Holder & { title: string; beside?: ComponentChildren }) => (
  <header>
    <h1>{title}</h1>
    {beside}
    <div class="row end">{children}</div>
  </header>
);

export const Card = ({ title, children }: Holder & { title?: string }) => (
  <section class="card" aria-label={title}>
    {title && <h2>{title}</h2>}
    {children}
  </section>
);

export type Fact = [name: string, value: ComponentChildren];

/** A pair with no value is left out. */
export const Facts = ({ facts }: { facts: Fact[] }) => (
  <dl>
    {facts
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </>
      ))}
  </dl>
);

export const Table = ({ head, rows }: { head: string[]; rows: ComponentChildren[][] }) => (
  <div class="table">
    <table>
      <thead>
        <tr>
          {head.map((title) => (
            <th>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells) => (
          <tr>
            {cells.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

export const ValueList = ({ values }: { values: Record<string, string> }) => (
  <span class="values">
    {Object.entries(values).map(([name, value]) => (
      <span>
        <span class="muted">{name}</span> <bdi>{value}</bdi>
      </span>
    ))}
  </span>
);

export const WorkflowLink = ({ url }: { url?: string }) =>
  url && /^https?:/.test(url) ? (
    <a class="button" href={url} target="_blank" rel="noreferrer">
      <ExternalLink /> {t('Workflow')}
    </a>
  ) : null;

export const pageSize = 50;

export function Pager({
  offset,
  total,
  onMove,
}: {
  offset: number;
  total: number;
  onMove: (offset: number) => void;
}) {
  if (total <= pageSize && offset === 0) return null;
  return (
    <div class="row end">
      <span class="muted">
        {t('{first} to {last} of {total}', {
          first: offset + 1,
          last: Math.min(total, offset + pageSize),
          total,
        })}
      </span>
      <button
        aria-label={t('Previous page')}
        disabled={offset === 0}
        onClick={() => onMove(offset - pageSize)}
      >
        <ChevronLeft />
      </button>
      <button
        aria-label={t('Next page')}
        disabled={offset + pageSize >= total}
        onClick={() => onMove(offset + pageSize)}
      >
        <ChevronRight />
      </button>
    </div>
  );
}
