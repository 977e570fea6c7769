import type { Input } from '../desktop.ts';
import type { Barriers } from './barriers.ts';
import { buttonNumbers, wheelButtons } from './buttons.ts';
import { eventCodes, type Connection } from './connection.ts';
import type { Keyboard } from './keyboard.ts';
import { readNumbers } from './properties.ts';

const onBehalfOfUser = 2;
const revertToParent = 2;

async function activate(x: Connection, window: number): Promise<void> {
  const [manager] = await readNumbers(x, x.root, '_NET_SUPPORTING_WM_CHECK');
  if (manager)
    return x.client.SendClientMessage(x.root, window, await x.atom('_NET_ACTIVE_WINDOW'), 32, [
      onBehalfOfUser,
    ]);
  x.client.RaiseWindow(window);
  x.client.SetInputFocus(window, revertToParent);
}

export async function createInput(x: Connection, keyboard: Keyboard, barriers: Barriers): Promise<Input> {
  const xtest = await x.extension('xtest');

  async function send(button: number, edges: boolean[]): Promise<void> {
    for (const down of edges)
      xtest.FakeInput(down ? eventCodes.buttonPress : eventCodes.buttonRelease, button, 0, 0, 0, 0);
    await (edges.includes(true) ? barriers.manager() : x.sync());
  }

  return {
    move(to) {
      xtest.FakeInput(eventCodes.motion, 0, 0, x.root, Math.round(to.x), Math.round(to.y));
      return x.sync();
    },
    button: (button, down) => send(buttonNumbers[button], [down]),
    async wheel(notches) {
      for (const [button, direction] of wheelButtons) {
        const count = Math.round(notches.x * direction.x + notches.y * direction.y);
        for (let sent = 0; sent < count; sent++) await send(button, [true, false]);
      }
    },
    key: (key, down) => keyboard.key(key, down),
    type: (text, beforeKey) => keyboard.type(text, beforeKey),
    async activate(window) {
      await activate(x, Number(window.id));
      await barriers.manager();
    },
  };
}
