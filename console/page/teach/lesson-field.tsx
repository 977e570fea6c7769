import { type Lesson, lessons } from '../../../artifacts-schema/lessons.ts';
import { type Phrase, t } from '../language.ts';
import { Select } from '../parts/fields.tsx';

const wordings: Record<Lesson, Phrase> = {
  interruption: 'Answering a dialog that can appear at any point',
  branch: 'Another way through the task',
  success: 'Another way that finishes the task',
  failure: 'A refusal, which fails the run',
  'log-in': 'Logging in',
  abandon: 'Giving up a half-filled form',
  'look-up': 'Finding the saved record, to check it',
};

export const LessonField = (field: { value: Lesson | ''; onChange: (lesson: Lesson | '') => void }) => (
  <Select<Lesson | ''>
    label={t('What this shows')}
    options={[
      ['', t('Let the compiler decide')],
      ...lessons.map((lesson) => [lesson, t(wordings[lesson])] as const),
    ]}
    {...field}
  />
);
