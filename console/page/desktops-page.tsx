import { useState } from 'preact/hooks';
import { ask, useAnswer, useTask } from './api.ts';
import { t } from './language.ts';
import { lastTarget, LiveView, TargetField } from './parts/desktop.tsx';
import { Form } from './parts/fields.tsx';
import { Card, Facts, Header } from './parts/layout.tsx';
import { askChoice } from './parts/questions.tsx';
import { Empty, Loaded, Progress } from './parts/states.tsx';

async function showVnc(target: string): Promise<void> {
  const { host, port, password } = await ask('viewSandbox', { name: target.split(':')[1] ?? 'default' });
  const facts = (
    <Facts
      facts={[
        [t('Address'), <code>{`vnc://${host}:${port}`}</code>],
        [t('Password'), <code>{password}</code>],
      ]}
    />
  );
  void askChoice(t('Open it in a VNC viewer'), facts, []);
}

/** A sandbox has no screen of its own, so this is how a person works in one. */
export function VncButton({ target }: { target: string }) {
  const task = useTask();
  return target.startsWith('sandbox') ? (
    <div class="row">
      <button type="button" onClick={() => task.start(() => showVnc(target))}>
        {t('Control it over VNC')}
      </button>
      <Progress task={task} />
    </div>
  ) : null;
}

export function DesktopsPage() {
  const targets = useAnswer('targets', {}, () => 3000);
  const [target, setTarget] = useState(lastTarget());
  const [added, setAdded] = useState<string[]>([]);
  const task = useTask();
  const watch = () =>
    task.start(async () => {
      await ask('windows', { target });
      setAdded([target, ...added]);
    });
  return (
    <>
      <Header title={t('Desktops')} />
      <div class="page">
        <Card>
          <Form onSubmit={watch}>
            <TargetField value={target} onChange={setTarget} />
            <button class="primary">{t('Watch')}</button>
            <Progress task={task} />
          </Form>
        </Card>
        <Loaded answer={targets}>
          {({ sandboxes }) => {
            const shown = [...new Set([...added, ...sandboxes])];
            if (shown.length === 0)
              return (
                <Empty title={t('No sandbox is running')}>
                  {t('Choose a desktop to watch. A sandbox starts when it is first used.')}
                </Empty>
              );
            return (
              <div class="pair">
                {shown.map((each) => (
                  <Card key={each} title={each}>
                    <LiveView of={{ target: each }} />
                    <VncButton target={each} />
                  </Card>
                ))}
              </div>
            );
          }}
        </Loaded>
      </div>
    </>
  );
}
