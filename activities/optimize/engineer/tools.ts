import { z } from 'zod';
import { type Edits, Proposal } from '../../../artifacts-schema/optimize/attempt.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { checkEdits } from '../harness/checks.ts';
import { pathFault } from '../harness/level-0.ts';
import { shownOf, type Sources, textOf, withEdits } from '../harness/sources.ts';
import { handInEdit, handInProposal } from './hand-in.ts';

const most = { lines: 400, matches: 60, paths: 500 };

const path = z.string().max(500);
const text = z.string().max(400_000);
const tool = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ tool: z.literal(name), ...shape });

export const ToolCall = z.discriminatedUnion('tool', [
  tool('list', { folder: path.optional() }),
  tool('read', { path, fromLine: z.int().min(1).optional() }),
  tool('search', { text: z.string().min(1).max(500) }),
  tool('propose', { proposal: Proposal }),
  tool('write', { path, text }),
  tool('replace', { path, old: text.min(1), text }),
  tool('delete', { path }),
  tool('check', {}),
  tool('finish', { report: z.string().max(20_000) }),
]);
export type ToolCall = z.infer<typeof ToolCall>;

export const toolGuide = `Each reply is a list of tool calls. They are made in order, and stop at the first that fails.
- list {folder}, read {path, fromLine} (${most.lines} lines), search {text} (plain text, in any case).
- propose {proposal}. targets: ids of leads. locations: files, each with an anchor copied exactly from it. genericity: why it helps on unseen tasks. predictions: each with a statement, an observableTest, and tasks of the targeted leads, written as they are there. priorAttempts: for each attempt that was rolled back at this harness, how this one differs.
- write {path, text}, replace {path, old, text} (old must occur exactly once), delete {path}. Only after the proposal.
- check: runs the checks on your edit so far. It costs nothing.
- finish {report}: hands the edit in, with a few sentences on it.`;

type Outcome = { fault: string } | { said: string };

const capped = (lines: string[], count: number) =>
  [...lines.slice(0, count), ...(lines.length > count ? [`(${lines.length - count} more)`] : [])].join(
    '\n',
  ) || '(nothing)';

const judged = (faults: string[], said: string): Outcome =>
  faults.length > 0 ? { fault: faults.join('\n') } : { said };

/** The tools work on a map of the harness's files. No path that a model gives ever reaches the file system. */
export class Tools {
  readonly edits: Edits;
  readonly #campaign: OpenCampaign;
  readonly #base: Sources;

  constructor(campaign: OpenCampaign, base: Sources, edits: Edits) {
    [this.#campaign, this.#base, this.edits] = [campaign, base, { ...edits }];
  }

  get files(): Sources {
    return shownOf(withEdits(this.#base, this.edits), this.#campaign.settings.harness);
  }

  list(folder = ''): string {
    const prefix = folder.replace(/^\.(\/|$)/, '');
    return capped(
      [...this.files.keys()].filter((each) => each.startsWith(prefix)),
      most.paths,
    );
  }

  async use(call: ToolCall): Promise<Outcome> {
    switch (call.tool) {
      case 'list':
        return { said: this.list(call.folder) };
      case 'read': {
        const lines = textOf(this.files, call.path)?.split('\n');
        return lines
          ? { said: capped(lines.slice((call.fromLine ?? 1) - 1), most.lines) }
          : { fault: 'There is no such file.' };
      }
      case 'search':
        return { said: this.#search(call.text.toLowerCase()) };
      case 'propose':
        return judged(await handInProposal(this.#campaign, call.proposal), 'It is frozen.');
      case 'check':
        return judged(await checkEdits(this.#campaign, this.edits), 'The checks pass.');
      default:
        return this.#campaign.attempt.proposal ? this.#edit(call) : { fault: 'Propose first.' };
    }
  }

  #search(wanted: string): string {
    const matches = [...this.files].flatMap(([file, { bytes }]) =>
      bytes
        .toString()
        .split('\n')
        .flatMap((line, index) =>
          line.toLowerCase().includes(wanted) ? [`${file}:${index + 1}: ${line.slice(0, 200)}`] : [],
        ),
    );
    return capped(matches, most.matches);
  }

  async #edit(
    call: Extract<ToolCall, { tool: 'write' | 'replace' | 'delete' | 'finish' }>,
  ): Promise<Outcome> {
    if (call.tool === 'finish')
      return judged(await handInEdit(this.#campaign, this.edits, call.report), 'It is handed in.');
    const fault = pathFault(call.path, !this.#base.has(call.path), this.#campaign.settings);
    if (fault) return { fault };
    if (call.tool === 'replace') {
      const pieces = textOf(this.files, call.path)?.split(call.old) ?? [''];
      if (pieces.length !== 2) return { fault: `That text occurs ${pieces.length - 1} times in the file.` };
      this.edits[call.path] = pieces.join(call.text);
    } else this.edits[call.path] = call.tool === 'write' ? call.text : null;
    return { said: 'Done.' };
  }
}
