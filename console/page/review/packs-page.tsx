import { CircleDot } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { type ReplyOf, useAnswer } from '../api.ts';
import { moment, t } from '../language.ts';
import { TextField } from '../parts/fields.tsx';
import { Header, Pager, pageSize, Table } from '../parts/layout.tsx';
import { Badge, Empty, Loaded } from '../parts/states.tsx';

const rowOf = ({ name, status, confirmed, draft, changedAt, fault }: ReplyOf<'packs'>[number]) => [
  <a class="name" href={`#/packs/${name}`}>
    {name}
  </a>,
  <span class="row">
    <Badge word={status} /> {confirmed && draft && <Badge word="draft" />}
  </span>,
  fault ?? moment(changedAt),
  confirmed && (
    <span class="row end">
      <a href={`#/runs/of/${name}`}>{t('Runs')}</a>
      <a class="button" href={`#/start/${name}`}>
        {t('Run')}
      </a>
    </span>
  ),
];

function Packs({ packs }: { packs: ReplyOf<'packs'> }) {
  const [{ words, offset }, setView] = useState({ words: '', offset: 0 });
  const found = packs.filter(({ name }) => name.toLowerCase().includes(words.trim().toLowerCase()));
  if (packs.length === 0) {
    return (
      <Empty title={t('No packs yet')} href="#/teach" action={t('Teach a task')}>
        {t('Show a task once. Reprise makes a pack of it, and does it again with new values.')}
      </Empty>
    );
  }
  return (
    <>
      <TextField
        bare
        label={t('Find a pack')}
        placeholder={t('Find a pack')}
        value={words}
        onChange={(text) => setView({ words: text, offset: 0 })}
      />
      {found.length === 0 ? (
        <Empty title={t('Nothing matches')} />
      ) : (
        <Table
          head={[t('Pack'), t('Status'), t('Changed'), '']}
          rows={found.slice(offset, offset + pageSize).map(rowOf)}
        />
      )}
      <Pager offset={offset} total={found.length} onMove={(next) => setView({ words, offset: next })} />
    </>
  );
}

export const PacksPage = () => (
  <>
    <Header title={t('Packs')}>
      <a class="button" href="#/teach">
        <CircleDot /> {t('Teach a task')}
      </a>
    </Header>
    <div class="page">
      <Loaded answer={useAnswer('packs', {})}>{(packs) => <Packs packs={packs} />}</Loaded>
    </div>
  </>
);
