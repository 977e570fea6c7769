import { Connection, eventCodes } from '../../targets/x11/connection.ts';
import { deviceNamed, keysymAt, readKeymap } from '../../targets/x11/keymap.ts';
import { keysymOf } from '../../targets/x11/keysyms.ts';

const buttonNumbers = { left: 1, middle: 2, right: 3, wheelUp: 4, wheelDown: 5, back: 8, forward: 9 };
const fakeInput = 2;

/** Xvfb's own keyboard and mouse. To every client their events are those of real hardware. */
export async function openDevices(env) {
  const x = await Connection.open(env);
  const [xtest, xinput, keyboard, mouse] = await Promise.all([
    x.extension('xtest'),
    x.extension('xinput'),
    deviceNamed(x, 'Xvfb keyboard'),
    deviceNamed(x, 'Xvfb mouse'),
  ]);

  function send(device, coreCode, detail, valuators = Buffer.alloc(0)) {
    const event = Buffer.alloc(32);
    event.set([xinput.firstEvent + coreCode - 1, detail]);
    event[31] = device;
    x.sendRaw(xtest.majorOpcode, fakeInput, Buffer.concat([event, valuators]));
    return x.sync();
  }

  async function keycodeOf(key) {
    if (typeof key === 'number') return key;
    const keymap = await readKeymap(x, keyboard);
    const found = [...keymap.keys].find(([, symbols]) => keysymAt(keymap, symbols, 0, 0) === keysymOf(key));
    if (!found) throw new Error(`The layout has no key ${key}`);
    return found[0];
  }

  const devices = {
    /** `key` is a name such as `Enter`, an unshifted character, or a keycode. */
    key: async (key, down) =>
      send(keyboard, down ? eventCodes.keyPress : eventCodes.keyRelease, await keycodeOf(key)),
    /** Presses the keys in order and releases them in reverse, in one go so that none repeats. */
    async press(...keys) {
      const codes = await Promise.all(keys.map(keycodeOf));
      await Promise.all([
        ...codes.map((code) => send(keyboard, eventCodes.keyPress, code)),
        ...codes.toReversed().map((code) => send(keyboard, eventCodes.keyRelease, code)),
      ]);
    },
    move(to) {
      const valuators = Buffer.alloc(32);
      valuators.set([xinput.firstEvent, mouse, 0, 0, 0, 0, 2, 0]);
      valuators.writeInt32LE(to.x, 8);
      valuators.writeInt32LE(to.y, 12);
      return send(mouse, eventCodes.motion, 0, valuators);
    },
    button: (button, down) =>
      send(mouse, down ? eventCodes.buttonPress : eventCodes.buttonRelease, buttonNumbers[button]),
    async click(at, button = 'left') {
      await Promise.all([devices.move(at), devices.button(button, true), devices.button(button, false)]);
    },
    close: () => x.close(),
  };
  return devices;
}
