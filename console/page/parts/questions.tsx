import { type ComponentChildren, render } from 'preact';
import { useState } from 'preact/hooks';
import type { SecretsNeeded } from '../../../artifacts-schema/operations/runs.ts';
import { t } from '../language.ts';
import { Form, TextField } from './fields.tsx';

type Question = { label: string; hint?: string; initial?: string; type?: 'password' };

/** Gives what `draw` passes to `answer`, or nothing if the person cancels. */
export function inDialog<T>(title: string, draw: (answer: (value?: T) => void) => ComponentChildren) {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  const { promise, resolve } = Promise.withResolvers<T | undefined>();
  dialog.ariaLabel = title;
  const cancel = () => resolve(undefined);
  dialog.addEventListener('close', cancel);
  // The browser's Back works under a modal dialog, which would then ask about a page that has gone.
  addEventListener('hashchange', cancel);
  render(
    <div class="stack">
      <h2>{title}</h2>
      {draw(resolve)}
    </div>,
    dialog,
  );
  dialog.showModal();
  return promise.finally(() => {
    removeEventListener('hashchange', cancel);
    dialog.close();
    render(null, dialog);
    dialog.remove();
  });
}

function TextQuestion({ initial = '', answer, ...field }: Question & { answer: (text?: string) => void }) {
  const [text, setText] = useState(initial);
  return (
    <Form onSubmit={() => answer(text)}>
      <TextField {...field} value={text} onChange={setText} required autofocus />
      <div class="row end">
        <button type="button" onClick={() => answer()}>
          {t('Cancel')}
        </button>
        <button class="primary">{t('OK')}</button>
      </div>
    </Form>
  );
}

export const askText = ({ title, ...question }: Question & { title: string }) =>
  inDialog<string>(title, (answer) => <TextQuestion {...question} answer={answer} />);

/** Cancel has the focus, so that a second press of Enter chooses nothing. */
export const askChoice = <Choice extends string>(
  title: string,
  body: ComponentChildren,
  choices: [Choice, string][],
) =>
  inDialog<Choice>(title, (answer) => (
    <>
      {body}
      <div class="row end">
        <button autofocus onClick={() => answer()}>
          {choices.length > 0 ? t('Cancel') : t('Close')}
        </button>
        {choices.map(([choice, text]) => (
          <button class="primary" onClick={() => answer(choice)}>
            {text}
          </button>
        ))}
      </div>
    </>
  ));

const needsSecrets = (reply: object): reply is SecretsNeeded => 'secretsNeeded' in reply;

/** Asks the person for the secrets that a service lacks, and tries again. Nothing if they cancel. */
export async function withSecrets<Reply extends object>(
  attempt: (secrets: Record<string, string>) => Promise<Reply>,
): Promise<Exclude<Reply, SecretsNeeded> | undefined> {
  const secrets: Record<string, string> = {};
  for (;;) {
    const reply = await attempt(secrets);
    if (!needsSecrets(reply)) return reply as Exclude<Reply, SecretsNeeded>;
    for (const label of reply.secretsNeeded) {
      const hint = t('It is held in memory, and never stored.');
      const secret = await askText({ title: t('A secret is needed'), label, hint, type: 'password' });
      if (secret === undefined) return undefined;
      secrets[label] = secret;
    }
  }
}
