import { McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import manifest from '../../package.json' with { type: 'json' };
import { confirmedPack } from '../../workers/client/packs.ts';
import { listPacks } from '../../workers/client/pack-list.ts';
import type { RunSettings } from '../../workers/client/running.ts';
import { describeWait } from '../following.ts';
import { progress } from '../output.ts';
import { Calls } from './calls.ts';
import { toolCatalogue } from './catalogue.ts';
import { advice, toolName } from './tools.ts';

const heartbeatMs = 10_000;
const relistMs = 3000;

/** Clients show these, and many wait longer for a call that goes on reporting. */
function reportingTo({ mcpReq: { _meta, notify } }: ServerContext) {
  const progressToken = _meta?.progressToken;
  let count = 0;
  function tell(message?: string): void {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++count, message };
    notify({ method: 'notifications/progress', params }).catch(() => {});
  }
  const heartbeat = setInterval(tell, heartbeatMs);
  return { tell, end: () => clearInterval(heartbeat) };
}

function createServer(settings: RunSettings, only: string[] | undefined, calls: Calls): McpServer {
  const mcp = new McpServer({ name: manifest.name, version: manifest.version }, { instructions: advice });
  // The tools are read at each request, since packs are confirmed and deleted while a client is connected.
  const { server } = mcp;
  server.registerCapabilities({ tools: { listChanged: true } });
  const isServed = ({ name }: { name: string }) => only?.includes(name) ?? true;
  const served = async () => (await listPacks()).filter((pack) => pack.confirmed && isServed(pack));
  const revisions = async () => (await served()).flatMap(({ confirmed }) => confirmed ?? []);
  const toolsOf = toolCatalogue(settings.rehearse);
  let listed: string | undefined;

  server.setRequestHandler('tools/list', async () => {
    const current = await revisions();
    listed = current.join();
    return { tools: await toolsOf(current) };
  });

  async function packOfTool(tool: string) {
    const named = isServed({ name: tool }) && (await confirmedPack(tool).catch(() => undefined));
    if (named && named.name === tool) return named;
    const found = (await served()).find(({ name }) => toolName(name) === tool);
    if (!found) throw new UsageError(`There is no tool "${tool}". List the tools again.`);
    return confirmedPack(found.name);
  }

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const { tell, end } = reportingTo(context);
    try {
      return await calls.run(await packOfTool(params.name), params.arguments, {
        ...settings,
        signal: context.mcpReq.signal,
        onStart: (runId) => tell(`Running as ${runId}.`),
        onWait: (wait, runId) => tell(describeWait(wait, runId)),
      });
    } catch (error) {
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
    } finally {
      end();
    }
  });

  async function announceChanges(): Promise<void> {
    if (listed === undefined || listed === (await revisions()).join()) return;
    listed = undefined;
    await server.sendToolListChanged();
  }
  setInterval(() => void announceChanges().catch(() => {}), relistMs).unref();
  return mcp;
}

/** Serves until standard input closes. `only` names the packs to serve, each of which must be confirmed. */
export async function servePacks(settings: RunSettings, only?: string[]): Promise<void> {
  const names = only && (await Promise.all(only.map(confirmedPack))).map(({ name }) => name);
  const calls = new Calls();
  serveStdio(() => createServer(settings, names, calls), { onerror: (error) => progress(error.message) });
}
