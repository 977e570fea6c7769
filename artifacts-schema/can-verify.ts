import type { Verifier } from './verifier.ts';

/** Whether it needs something to have happened. One that only forbids changes cannot make a run `verified`. */
export function canVerify(verifier: Verifier): boolean {
  if (verifier.kind === 'file') return verifier.files.some(({ optional }) => !optional);
  if (verifier.kind === 'sqlite') return verifier.rows.some(({ optional }) => !optional);
  return verifier.kind !== 'screen';
}
