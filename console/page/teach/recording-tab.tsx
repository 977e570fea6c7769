import { ask, type Options, type ReplyOf, useAnswer, useTask } from '../api.ts';
import { t } from '../language.ts';
import { Check, Form, ModelField, TextField } from '../parts/fields.tsx';
import { Card } from '../parts/layout.tsx';
import { askChoice } from '../parts/questions.tsx';
import { Loaded, Notice, Progress } from '../parts/states.tsx';
import { useDraft } from '../parts/use-draft.ts';
import { preferences } from '../preferences.ts';

type Props = { name: string; isCompiled: boolean; onCompiled: () => void };

/** Asks the compiler's questions as they come. With one left open, the draft stays and cannot be confirmed. */
async function compile(
  name: string,
  model: string,
  ignoreNarration: boolean,
  options: Options,
): Promise<void> {
  const request = {
    name,
    answers: {} as Record<string, string>,
    choice: { model: model || undefined },
    ignoreNarration,
    questionsFirst: true,
  };
  for (;;) {
    const { questions } = (await ask('compile', request, options)).pack;
    const open = questions.filter(
      ({ id, choices }) => choices.length > 0 && !Object.hasOwn(request.answers, id),
    );
    if (open.length === 0) return;
    for (const { id, text, choices } of open) {
      const answer = await askChoice(
        t('The compiler has a question'),
        <p>{text}</p>,
        choices.map((choice) => [choice, choice]),
      );
      if (answer === undefined) return;
      request.answers[id] = answer;
    }
  }
}

function Compiling({
  name,
  isCompiled,
  onCompiled,
  narration,
  onHeard,
}: Props & { narration: ReplyOf<'narration'>; onHeard: () => void }) {
  const [draft, bind] = useDraft({ text: narration.text, model: '', ignore: false });
  const task = useTask();
  async function submit(options: Options): Promise<void> {
    if (draft.text !== narration.text) await ask('correctNarration', { name, text: draft.text });
    await compile(name, draft.model, draft.ignore, options);
    onCompiled();
  }
  const transcribe = (options: Options) =>
    ask('transcribe', { name, language: preferences.language }, options).then(onHeard);
  return (
    <Form onSubmit={() => task.start(submit)}>
      <Card title={t('Narration')}>
        <TextField
          label={t('Transcript')}
          hint={t(
            'Correct the words, and keep the times. A line with no times is about the whole task. Only a model reads this.',
          )}
          rows={6}
          {...bind('text')}
        />
        {narration.hasSound && (
          <button type="button" onClick={() => task.start(transcribe)}>
            {t('Transcribe again')}
          </button>
        )}
      </Card>
      <Card title={t('Compile the latest recording')}>
        <ModelField {...bind('model')} />
        <Check label={t('Keep the narration from the model')} {...bind('ignore')} />
        {isCompiled && (
          <Notice tone="plain">
            {t('This makes a new draft, without the edits made since. They stay under Revisions.')}
          </Notice>
        )}
        <button class="primary">{t('Compile')}</button>
        <Progress task={task} />
      </Card>
    </Form>
  );
}

export function RecordingTab(props: Props) {
  const answer = useAnswer('narration', { name: props.name });
  return (
    <div class="page narrow">
      <Loaded answer={answer}>
        {(narration) => (
          <Compiling key={narration.text} {...props} narration={narration} onHeard={answer.reload} />
        )}
      </Loaded>
    </div>
  );
}
