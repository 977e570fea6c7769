import { z } from 'zod';
import { type Clusters, type Finding, type Lead, Mode } from '../../../artifacts-schema/optimize/findings.ts';
import { type Ask, onlyOnce } from './role.ts';

export const ClustererReply = z.object({
  modes: z.array(Mode.extend({ members: z.array(z.int()) })).max(40),
});
type ClustererReply = z.infer<typeof ClustererReply>;

const system = `You are the Cross-task Clusterer. You get findings on failed runs of desktop tasks, all of one outcome category. Group those that share a mechanism into modes. The same application or the same symptom is not the same mechanism.

For each mode give:
- label: a few words.
- mechanism: how the failure comes about, naming no task.
- membershipTest: a question that tells whether another failed run belongs.
- behavioralTarget: what the agent should be seen to do instead. Leave it out if no change to the agent's harness could help.
- members: the numbers of its findings.

A mode needs findings from at least two tasks, and a finding belongs to at most one mode. Leave out the findings that fit none.`;

const tasksIn = (findings: Finding[]) => [...new Set(findings.map(({ task }) => task))];

export const findingText = (finding: Finding): string =>
  [
    `${finding.task}, run ${finding.run}, step ${finding.decisiveStep}: ${finding.action}, ${finding.outcome}, ${finding.noticed}`,
    `  did: ${finding.did}`,
    `  machine: ${finding.machine}`,
    `  mechanism: ${finding.mechanism}`,
    ...(finding.counterfactual ? [`  counterfactual: ${finding.counterfactual}`] : []),
    ...(finding.contrast ? [`  a run that scored: ${finding.contrast.did}`] : []),
  ].join('\n');

/** `findings` are of one category. */
export async function cluster(ask: Ask, findings: Finding[]): Promise<Clusters> {
  const listed = findings.map((finding, index) => `Finding ${index + 1}. ${findingText(finding)}`);
  const parts = [{ text: [`Category: ${findings[0]?.category}`, ...listed].join('\n\n') }];
  const check = onlyOnce(({ modes }: ClustererReply) =>
    modes.flatMap(({ members }) =>
      members.filter((member) => !findings[member - 1]).map((member) => `There is no finding ${member}.`),
    ),
  );
  const reply =
    tasksIn(findings).length < 2
      ? undefined
      : await ask({ purpose: 'clusterer', system, parts }, ClustererReply, check);
  let residue = findings;
  const modes = (reply?.modes ?? []).flatMap(({ members, ...mode }) => {
    const own = residue.filter((finding) => members.includes(findings.indexOf(finding) + 1));
    if (tasksIn(own).length < 2) return [];
    residue = residue.filter((finding) => !own.includes(finding));
    return [{ ...mode, findings: own }];
  });
  return { format: 'reprise.campaign-clusters', version: 1, modes, residue };
}

type Unranked = Pick<Lead, 'lane' | 'label' | 'mechanism' | 'target' | 'findings'>;

function leadsIn({ modes, residue }: Clusters): Unranked[] {
  const leftover = [
    ...modes.flatMap((mode) => (mode.behavioralTarget ? [] : mode.findings)),
    ...residue,
  ].filter(({ category, counterfactual }) => category !== 'EXOGENOUS' && counterfactual);
  return [
    ...modes.flatMap(({ behavioralTarget: target, label, mechanism, findings }): Unranked[] =>
      target ? [{ lane: 'recurrent', label, mechanism, target, findings }] : [],
    ),
    ...[...Map.groupBy(leftover, ({ task }) => task).values()].map((findings): Unranked => {
      const { did, mechanism, counterfactual = '' } = findings[0]!;
      return { lane: 'opportunistic', label: did, mechanism, target: counterfactual, findings };
    }),
  ];
}

/** By lane, and then by the number of tasks, findings and contrasts. */
export function queueOf(clusters: Clusters[]): Lead[] {
  const rank = ({ lane, findings }: Unranked) => [
    Number(lane === 'recurrent'),
    tasksIn(findings).length,
    findings.length,
    findings.filter(({ contrast }) => contrast).length,
  ];
  return clusters
    .flatMap(leadsIn)
    .toSorted(
      (a, b) =>
        rank(b)
          .map((value, index) => value - (rank(a)[index] ?? 0))
          .find(Boolean) ?? 0,
    )
    .map((lead, index) => ({
      ...lead,
      id: `lead-${index + 1}`,
      category: lead.findings[0]!.category,
      tasks: tasksIn(lead.findings),
    }));
}
