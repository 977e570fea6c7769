import { sessionBus } from 'dbus-native';

/** Stands in for a desktop's notification daemon, on a real session bus. */
export async function startNotificationServer(busAddress: string) {
  const [bus, name] = [sessionBus({ busAddress }), 'org.freedesktop.Notifications'];
  const shown: string[] = [];
  const methods = {
    GetServerInformation: () => ['stand-in', 'tests', '1', '1.2'],
    GetCapabilities: () => ['body'],
    Notify: (...fields) => shown.push(fields[4]),
  };
  bus.exportInterface(methods, '/org/freedesktop/Notifications', {
    name,
    methods: {
      GetServerInformation: ['', 'ssss'],
      GetCapabilities: ['', 'as'],
      Notify: ['susssasa{sv}i', 'u'],
    },
  });
  await bus.requestName(name, 0);
  return { shown, close: () => bus.close() };
}
