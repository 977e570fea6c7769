import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { mapValues } from '../../artifacts-schema/comparison/values.ts';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { Handlers, RequestOf } from '../../artifacts-schema/operations/operation.ts';
import type { verifyOperations } from '../../artifacts-schema/operations/verify.ts';
import type { Finding } from '../../artifacts-schema/verdict.ts';
import type { DataVerifier } from '../../artifacts-schema/verifier.ts';
import { withLineFeeds } from '../perception/documents/text.ts';
import { commandProbe } from './command-probe.ts';
import { concealing } from './conceal.ts';
import { FileProbe } from './file-probe.ts';
import { httpProbe } from './http-probe.ts';
import { defaultWaitMs, lookUntil, whenNotBusy } from './persist.ts';
import type { Probe, ProbeScope } from './probe.ts';
import { SqliteProbe } from './sqlite-probe.ts';

function probeOf(verifier: DataVerifier, scope: ProbeScope): Probe {
  switch (verifier.kind) {
    case 'file':
      return new FileProbe(verifier, scope);
    case 'sqlite':
      return new SqliteProbe(verifier, scope);
    case 'command':
      return commandProbe(verifier, scope);
    case 'http':
      return httpProbe(verifier, scope);
  }
}

const scopeOf = ({ values, secrets }: RequestOf<typeof verifyOperations.baseline>, signal: AbortSignal) => ({
  values: mapValues(values, withLineFeeds),
  conceal: concealing(secrets.map((name) => values[name] ?? '')),
  signal,
});

const pack = (state: unknown) => deflateRawSync(JSON.stringify(state), { level: 1 }).toString('base64');
const unpack = (state = ''): unknown => JSON.parse(inflateRawSync(Buffer.from(state, 'base64')).toString());

const cannotCheck = ({ subject }: Probe, error: unknown) =>
  `${subject} cannot be checked: ${messageOf(error)}.`;

async function look(probe: Probe, noted: unknown): Promise<Finding> {
  try {
    return probe.foregone?.(noted) ?? (await probe.judge(noted));
  } catch (error) {
    return { verdict: 'indeterminate', reason: cannotCheck(probe, error) };
  }
}

export const verifyHandlers: Handlers<typeof verifyOperations> = {
  async baseline(request, { signal }) {
    const scope = scopeOf(request, signal);
    const states: string[] = [];
    for (const probe of request.verifiers.map((verifier) => probeOf(verifier, scope))) {
      try {
        states.push(pack(await whenNotBusy(() => probe.note(), signal)));
      } catch (error) {
        signal.throwIfAborted();
        return { status: 'halted', reason: scope.conceal(cannotCheck(probe, error)) };
      }
    }
    return { status: 'done', baseline: { format: 'reprise.baseline', version: 1, states } };
  },

  async judge(request, { signal }) {
    const { verifiers, baseline } = request;
    const scope = scopeOf(request, signal);
    const started = performance.now();
    const waitOf = (verifier: DataVerifier) => request.waitMs ?? verifier.waitMs ?? defaultWaitMs;
    const watched = verifiers.map((verifier, index) => {
      return { verifier, probe: probeOf(verifier, scope), noted: unpack(baseline.states[index]) };
    });
    // All look again together, so that a stray write which lands with a late one is seen too.
    const lookAtAll = () =>
      Promise.all(
        watched.map(async ({ verifier, probe, noted }) => {
          const isOverdue = performance.now() - started >= waitOf(verifier);
          const finding = await look(probe, noted);
          const isFinal = isOverdue || finding.verdict === 'confirmed' || !!probe.foregone?.(noted);
          return {
            isFinal,
            check: { ...finding, kind: verifier.kind, reason: scope.conceal(finding.reason) },
          };
        }),
      );
    const waitMs = Math.max(0, ...verifiers.map(waitOf));
    const seen = await lookUntil(lookAtAll, (all) => all.every(({ isFinal }) => isFinal), waitMs, signal);
    signal.throwIfAborted();
    return { checks: seen.map(({ check }) => check) };
  },
};
