import type { Obstacle } from '../../artifacts-schema/interruption.ts';
import type { Undo } from '../desktop.ts';
import { Bus, propertyCall, toBusItself, within } from './bus.ts';
import type { Connection } from './connection.ts';
import type { Environment } from './display.ts';

const answerDeadlineMs = 1000;
const nudgeEveryMs = 20_000;

const locked: Obstacle = { kind: 'locked', message: 'The screen is locked. Unlock it to go on.' };
const inactive: Obstacle = {
  kind: 'disconnected',
  message: 'Another session has the screen. Switch back to go on.',
};

/** The login session around the display, as its screen saver and logind describe it. */
export class Session {
  readonly bus: Bus;
  readonly #system: Bus;
  readonly #id: string | undefined;

  constructor(env: Environment) {
    this.bus = new Bus(() => [
      env.DBUS_SESSION_BUS_ADDRESS || (env.XDG_RUNTIME_DIR && `unix:path=${env.XDG_RUNTIME_DIR}/bus`),
    ]);
    this.#system = new Bus(() => [env.DBUS_SYSTEM_BUS_ADDRESS || 'unix:path=/run/dbus/system_bus_socket']);
    this.#id = env.XDG_SESSION_ID;
  }

  /** Each desktop environment has the same interface under a name of its own. Only running ones are asked. */
  async #askScreenSavers<Reply>(member: string): Promise<(Reply | undefined)[]> {
    const names = (await this.bus.call<string[]>(toBusItself('ListNames'))) ?? [];
    const savers = names.filter((name) => /^org\.\w+\.ScreenSaver$/.test(name));
    return Promise.all(
      savers.map((to) =>
        this.bus.call<Reply>({ to, path: `/${to.replaceAll('.', '/')}`, method: `${to}.${member}` }),
      ),
    );
  }

  async #askLogind(): Promise<Obstacle | undefined> {
    if (!this.#id) return undefined;
    const to = 'org.freedesktop.login1';
    const path = await this.#system.call<string>({
      to,
      path: '/org/freedesktop/login1',
      method: `${to}.Manager.GetSession`,
      signature: 's',
      args: [this.#id],
    });
    if (!path) return undefined;
    const read = (name: string) =>
      this.#system.call<boolean>(propertyCall(to, path, `${to}.Session.${name}`));
    const [isLocked, isActive] = await Promise.all([read('LockedHint'), read('Active')]);
    if (isLocked) return locked;
    return isActive === false ? inactive : undefined;
  }

  async obstacle(): Promise<Obstacle | undefined> {
    const [savers, fromLogind] = await Promise.all([
      within(answerDeadlineMs, this.#askScreenSavers<boolean>('GetActive')),
      within(answerDeadlineMs, this.#askLogind()),
    ]);
    return savers?.includes(true) ? locked : fromLogind;
  }

  /** Holds off the X server's own saver and power saving, and tells a desktop's saver that someone is here. */
  async keepAwake(x: Connection): Promise<Undo> {
    const saver = await x.extension('screen-saver');
    saver.Suspend(true);
    await x.sync();
    const timer = setInterval(() => {
      x.client.ForceScreenSaver(false);
      void this.#askScreenSavers('SimulateUserActivity');
    }, nudgeEveryMs).unref();
    return () => {
      clearInterval(timer);
      saver.Suspend(false);
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.bus.close(), this.#system.close()]);
  }
}
