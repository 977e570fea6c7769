import dbus from 'dbus-next';

/** Stands in for a desktop's notification daemon, on a real session bus. */
export async function startNotificationServer(address: string) {
  const bus = dbus.sessionBus({
    busAddress: `unix:socket=${decodeURIComponent(/path=([^,;]+)/.exec(address)[1])}`,
  });
  const shown: string[] = [];
  bus.addMethodHandler((message) => {
    if (message.member === 'Notify') shown.push(message.body[4]);
    const reply = {
      GetServerInformation: ['ssss', ['stand-in', 'tests', '1', '1.2']],
      GetCapabilities: ['as', [['body']]],
      Notify: ['u', [shown.length]],
    }[message.member];
    if (reply) bus.send(dbus.Message.newMethodReturn(message, ...reply));
    return reply !== undefined;
  });
  await bus.requestName('org.freedesktop.Notifications', 0);
  return { shown, close: () => bus.disconnect() };
}
