import { useState } from 'preact/hooks';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import { describeVerifier } from '../../../artifacts-schema/verifier-description.ts';
import { canVerify } from '../../../artifacts-schema/can-verify.ts';
import { useAnswer } from '../api.ts';
import { t } from '../language.ts';
import { Form, TextField } from '../parts/fields.tsx';
import { Card } from '../parts/layout.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { TemplateText } from '../parts/step-title.tsx';
import type { Review } from './review.ts';

type EditorProps = Review & { kind: 'verifiers' | 'whole'; rows: number };

export const Unverified = ({ pack }: { pack: Pack }) =>
  pack.verifiers.some(canVerify) || pack.routines.lookUp ? null : (
    <Notice tone="warn">
      {t('Nothing checks the stored result, so a run can be completed but never verified.')}
    </Notice>
  );

function Text({ kind, rows, edit, initial }: EditorProps & { initial: string }) {
  const [yaml, setYaml] = useState(initial);
  return (
    <Form onSubmit={() => edit?.(() => ({ kind, yaml }))}>
      <TextField bare code label={t('YAML')} rows={rows} value={yaml} onChange={setYaml} disabled={!edit} />
      <button class="primary" disabled={yaml === initial}>
        {t('Save as a draft')}
      </button>
    </Form>
  );
}

const Editor = (props: EditorProps) => (
  <Loaded answer={useAnswer('packTexts', { name: props.pack.name, revision: props.revision })}>
    {(texts) => <Text {...props} initial={texts[props.kind]} />}
  </Loaded>
);

export const VerifierTab = (review: Review) => (
  <div class="page">
    <Unverified pack={review.pack} />
    {review.pack.verifiers.map((verifier) => (
      <pre>
        <TemplateText text={describeVerifier(verifier)} />
      </pre>
    ))}
    <Card title={t('Edit')}>
      <Editor key={review.revision} {...review} kind="verifiers" rows={18} />
    </Card>
  </div>
);

export const SourceTab = (review: Review) => (
  <div class="page">
    <Editor key={review.revision} {...review} kind="whole" rows={30} />
  </div>
);
