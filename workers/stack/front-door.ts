import type { Socket } from 'node:net';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import { serviceOperations } from '../../artifacts-schema/operations/services.ts';
import { greetingOperations } from '../../artifacts-schema/operations/stack.ts';
import { serve } from '../../targets/wire/calls.ts';
import { builtAt } from '../installation.ts';
import { createServices } from '../services/index.ts';
import { describeSetUp } from '../settings.ts';
import { listen } from './socket.ts';
import { countOpenWorkflows, type Stack } from './stack.ts';

const operations = { ...serviceOperations, ...greetingOperations };

/** Serves front ends on the home's private socket. `leave` ends the worker. */
export async function openFrontDoor(stack: Stack, leave: () => void): Promise<void> {
  const greeting = { builtAt: builtAt(), setUp: describeSetUp(stack.settings) };
  let connections = 0;
  let retiring = false;

  async function welcome(socket: Socket): Promise<void> {
    const handlers: Handlers<typeof greetingOperations> = {
      // The services exist only once their caller is known.
      async hello(caller) {
        Object.assign(handlers, createServices(stack, caller));
        stack.desktops.notice(caller);
        return greeting;
      },
      async retire() {
        retiring = (await countOpenWorkflows(stack)) === 0 && connections === 1;
        return { retiring };
      },
    };
    connections++;
    await serve(operations, handlers as Handlers<typeof operations>, { input: socket, output: socket });
    connections--;
    socket.destroy();
    if (retiring) leave();
  }

  await listen(stack.home, (socket) => void (retiring ? socket.destroy() : welcome(socket)));
}
