import { type ReplyOf, useAnswer } from '../api.ts';
import { percent, t } from '../language.ts';
import { Header, Table } from '../parts/layout.tsx';
import { Badge, Empty, Loaded } from '../parts/states.tsx';

const rowOf = ({ name, phase, promotions, scores, next }: ReplyOf<'campaigns'>[number]) => [
  <a class="name" href={`#/campaigns/${name}`}>
    {name}
  </a>,
  <Badge word={phase} />,
  promotions,
  percent(scores?.search),
  percent(scores?.validation),
  <span class="muted">{next}</span>,
];

export const CampaignsPage = () => (
  <>
    <Header title={t('Campaigns')} />
    <div class="page">
      <Loaded answer={useAnswer('campaigns', {}, () => 3000)}>
        {(campaigns) =>
          campaigns.length === 0 ? (
            <Empty title={t('No campaigns yet')}>
              {t(
                'A campaign edits the harness of an agent, and keeps the edits that help. Begin one with "reprise optimize init".',
              )}
            </Empty>
          ) : (
            <Table
              head={[t('Name'), t('Status'), t('Promotions'), t('Search'), t('Validation'), t('Next')]}
              rows={campaigns.map(rowOf)}
            />
          )
        }
      </Loaded>
    </div>
  </>
);
