import { type Edge, type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';
import type { Point, Rect } from '../../../artifacts-schema/geometry.ts';
import type { Goal } from '../../../artifacts-schema/interpretation.ts';
import { routinesOf } from '../../../artifacts-schema/pack-graph.ts';
import type { Pack } from '../../../artifacts-schema/pack.ts';
import type { Sign, Step } from '../../../artifacts-schema/step.ts';

/** A step or goal is a box between two states. So is a `sign` or a `detour`, which sends no input. */
export type Part =
  | { kind: 'state'; id: string; word?: string }
  | { kind: 'transition'; transition: Step | Goal }
  | { kind: 'sign'; sign: Sign }
  | { kind: 'detour'; when: string };

export type Drawing = {
  width: number;
  height: number;
  parts: (Part & { box: Rect })[];
  lines: { points: Point[]; dashed: boolean }[];
};

function sizeOf(part: Part) {
  if (part.kind === 'state') return part.word ? { width: 130, height: 24 } : { width: 9, height: 9 };
  return part.kind === 'transition' ? { width: 290, height: 34 } : { width: 250, height: 26 };
}

function graphOf(pack: Pack) {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>().setGraph({
    ranksep: 13,
    nodesep: 20,
    marginx: 16,
    marginy: 16,
  });
  const parts: Part[] = [];
  function add(part: Part, from?: string, to?: string): string {
    const node = String(parts.push(part) - 1);
    graph.setNode(node, sizeOf(part));
    if (from) graph.setEdge(from, node, {});
    if (to) graph.setEdge(node, to, {});
    return node;
  }
  const routines = routinesOf(pack);
  const wordOf = (id: string) =>
    pack.states[id]?.terminal ??
    (id === pack.start ? 'start' : routines.find(({ entry }) => entry === id)?.kind);
  const states = new Map(
    Object.keys(pack.states).map((id) => [id, add({ kind: 'state', id, word: wordOf(id) })]),
  );
  const addSign = (sign: Sign, from?: string) => add({ kind: 'sign', sign }, from, states.get(sign.to));
  const boxes = new Map<string, string>();
  for (const transition of [...pack.transitions, ...(pack.goals ?? [])]) {
    const node = add(
      { kind: 'transition', transition },
      states.get(transition.from),
      states.get(transition.to),
    );
    boxes.set(transition.id, node);
    if (transition.kind === 'step') for (const sign of transition.otherwise ?? []) addSign(sign, node);
  }
  for (const sign of pack.atStart ?? []) addSign(sign, states.get(pack.start));
  for (const { sign } of routines) if (sign) addSign(sign);
  for (const detour of pack.interpretation?.detours ?? [])
    add({ kind: 'detour', when: detour.when }, states.get(detour.from), states.get(detour.to));
  for (const { step, reason, to } of pack.routines.remedies ?? [])
    add({ kind: 'detour', when: reason }, boxes.get(step), states.get(to));
  return { graph, parts };
}

export function drawingOf(pack: Pack): Drawing {
  const { graph, parts } = graphOf(pack);
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  function boxOf(index: number): Rect {
    const { x = 0, y = 0, width, height } = graph.node(String(index));
    return { x: x - width / 2, y: y - height / 2, width, height };
  }
  const sendsNothing = (node: string) => /sign|detour/.test(parts[Number(node)]?.kind ?? '');
  return {
    ...{ width, height },
    parts: parts.map((part, index) => ({ ...part, box: boxOf(index) })),
    lines: graph.edges().map((edge: Edge) => ({
      points: graph.edge(edge).points ?? [],
      dashed: [edge.v, edge.w].some(sendsNothing),
    })),
  };
}
