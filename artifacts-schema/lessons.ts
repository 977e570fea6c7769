/** What a further demonstration can teach. `success` and `failure` are branches that end so. */
export const lessons = [
  'interruption',
  'branch',
  'success',
  'failure',
  'log-in',
  'abandon',
  'look-up',
] as const;
export type Lesson = (typeof lessons)[number];
