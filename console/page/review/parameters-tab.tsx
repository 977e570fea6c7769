import { t, term } from '../language.ts';
import { Table } from '../parts/layout.tsx';
import { askText } from '../parts/questions.tsx';
import { Empty } from '../parts/states.tsx';
import type { Review } from './review.ts';

export function ParametersTab({ pack, edit }: Review) {
  const rename = (from: string) =>
    edit?.(async () => {
      const to = await askText({ title: t('Rename {from}', { from }), label: t('Name'), initial: from });
      return to === undefined || to === from ? undefined : { kind: 'rename-parameter', from, to };
    });
  const parameters = Object.entries(pack.parameters).map(
    ([name, { type, example, default: usual, description }]) => [
      <var>{name}</var>,
      term(type),
      <bdi>{example}</bdi>,
      usual === undefined ? <span class="muted">{t('required')}</span> : <bdi>{usual}</bdi>,
      description,
      edit && (
        <button aria-label={t('Rename {from}', { from: name })} onClick={() => rename(name)}>
          {t('Rename')}
        </button>
      ),
    ],
  );
  const reads = pack.transitions.flatMap(({ action }) =>
    action.kind === 'read' ? [[<var>{action.into}</var>, t('Read from the screen'), '', '', '', '']] : [],
  );
  const head = [t('Parameter'), t('Kind'), t('Demonstrated'), t('Default'), t('Description'), ''];
  return (
    <div class="page">
      {parameters.length + reads.length > 0 ? (
        <Table head={head} rows={[...parameters, ...reads]} />
      ) : (
        <Empty title={t('No parameters')}>{t('Every run of this pack does just the same.')}</Empty>
      )}
    </div>
  );
}
