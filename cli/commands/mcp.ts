import type { Command } from 'commander';
import { agentChoiceFrom, type AgentOptions, withAgentOptions } from '../agent-options.ts';
import { collect } from '../assignments.ts';
import { targetOption } from '../options.ts';
import { sharingFrom, type SharingOptions, withSharingOptions } from '../sharing.ts';

type Options = SharingOptions & AgentOptions & { target: string; pack?: string[]; rehearse?: true };

async function serve(options: Options): Promise<void> {
  const { target, rehearse, pack } = options;
  const settings = { target, rehearse, sharing: await sharingFrom(options), agent: agentChoiceFrom(options) };
  await (await import('../mcp/server.ts')).servePacks(settings, pack);
}

export function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description('serve the confirmed packs as MCP tools on standard input and output')
    .option('--pack <name>', 'serve only this pack (repeatable)', collect)
    .option('--rehearse', 'stop each run before its first commit')
    .addOption(targetOption());
  withSharingOptions(withAgentOptions(command)).action(serve);
}
