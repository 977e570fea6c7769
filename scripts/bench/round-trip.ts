import { type AgentConnection, keepLease } from '../../targets/client/connect-agent.ts';
import { type Figure, median } from './figure.ts';

const roundTrips = 1000;

/** Times guarded moves of the pointer through an agent, and then closes it. */
export async function roundTripFigure(where: string, agent: AgentConnection): Promise<Figure> {
  const lease = 'round trips';
  await agent.call('acquire', { lease });
  const stopRenewing = keepLease(agent, lease);
  const times: number[] = [];
  for (let trip = 0; trip < roundTrips; trip++) {
    const began = performance.now();
    const moved = await agent.call('movePointer', { lease, to: { x: 200 + (trip % 100), y: 300 } });
    if (moved.status !== 'clear') throw new Error(`Move ${trip} was interrupted: ${JSON.stringify(moved)}`);
    times.push(performance.now() - began);
  }
  stopRenewing();
  await agent.close();
  const value = median(times);
  return {
    name: `Guarded action round trip, ${where}, median`,
    value,
    unit: 'ms',
    goal: '< 10',
    met: value < 10,
  };
}
