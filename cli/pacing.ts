import { createInterface } from 'node:readline';
import { callStack } from '../workers/client/session.ts';
import { progress } from './output.ts';

/** Answers each line of input once the recorder has caught up. The function that it returns ends that. */
export function answerWhenCaughtUp(target: string): () => void {
  const lines = createInterface(process.stdin);
  lines.on('line', () => {
    // A recorder that cannot answer has ended, and the command reports why.
    callStack('catchUpRecording', { target }).then(
      () => progress('Ready'),
      () => {},
    );
  });
  return () => {
    lines.close();
    process.stdin.destroy();
  };
}
