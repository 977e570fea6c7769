import { Check } from 'lucide-preact';
import { commandsOf } from '../../../artifacts-schema/pack-description.ts';
import { shortHash } from '../../../artifacts-schema/short-hash.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import { describeVerifier, quote } from '../../../artifacts-schema/verifier-description.ts';
import { ask, type Task } from '../api.ts';
import { t } from '../language.ts';
import { Facts } from '../parts/layout.tsx';
import { askChoice } from '../parts/questions.tsx';
import { StepTitle } from '../parts/step-title.tsx';
import type { Shown } from './review.ts';
import { Unverified } from './verifier-tab.tsx';

/** What a pack can do that outlasts the screen. */
export function Consequences({ pack }: { pack: Pack }) {
  const commits = [
    ...pack.transitions
      .filter((step) => step.commits)
      .map((step) => (
        <div>
          <StepTitle {...step} />
        </div>
      )),
    ...(pack.goals ?? []).filter((goal) => goal.commits).map(({ goal }) => <div>{goal}</div>),
  ];
  const commands = commandsOf(pack).map(({ command, directory }) => (
    <pre>{`${directory ? `cd ${quote(directory)}\n` : ''}${command.map(quote).join(' ')}`}</pre>
  ));
  return (
    <>
      <Facts
        facts={[
          [t('Commits'), commits.length > 0 ? commits : t('None')],
          [t('May run'), commands.length > 0 && commands],
          [
            t('Verifier'),
            pack.verifiers.length > 0 &&
              pack.verifiers.map((verifier) => <pre>{describeVerifier(verifier)}</pre>),
          ],
        ]}
      />
      <Unverified pack={pack} />
    </>
  );
}

type Props = { shown: Pick<Shown, 'pack' | 'revision'>; task: Task; onConfirmed: () => void };

export function ConfirmButton({ shown: { pack, revision }, task, onConfirmed }: Props) {
  async function confirm(): Promise<void> {
    const title = t('Let revision {revision} run?', { revision: shortHash(revision) });
    if (await askChoice(title, <Consequences pack={pack} />, [['yes', t('Confirm')]]))
      await ask('confirm', { name: pack.name, revision }).then(onConfirmed);
  }
  return (
    <button class="primary" disabled={pack.questions.length > 0} onClick={() => task.start(confirm)}>
      <Check /> {t('Confirm')}
    </button>
  );
}
