import sharp from 'sharp';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { fitWithin, intersection, type Rect } from '../../artifacts-schema/geometry.ts';
import { chooseMonitor, desktopBounds } from '../../artifacts-schema/monitors.ts';
import type { desktopOperations } from '../../artifacts-schema/operations/desktop.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Monitor } from '../../artifacts-schema/screen.ts';
import { buildOf } from '../wire/build.ts';
import { checkAuditLogs } from './audit-log.ts';
import type { Place } from './place.ts';

function areaToCapture(monitors: Monitor[], area: Rect | undefined, monitor: string | undefined): Rect {
  const whole = monitor === undefined ? desktopBounds(monitors) : chooseMonitor(monitors, monitor).bounds;
  const shown = intersection(whole, area ?? whole);
  if (shown && Object.values(shown).every(Number.isInteger)) return shown;
  throw new UsageError(`That area is not on the screen. Give whole pixels within ${JSON.stringify(whole)}.`);
}

/** `program` is the path of the agent's own code. */
export const createDesktopHandlers = (
  { id, desktop, auditFolder, log }: Place,
  program: string,
): Handlers<typeof desktopOperations> => ({
  hello: async () => ({
    desktop: id,
    platform: desktop.platform,
    build: await buildOf(program),
    pid: process.pid,
  }),
  windows: () => desktop.windows(),
  monitors: () => desktop.monitors(),
  async capture({ area: wanted, monitor, maxEdge = Infinity }) {
    const area = areaToCapture(await desktop.monitors(), wanted, monitor);
    const { width, height, data } = await desktop.capture(area);
    const size = fitWithin(area, maxEdge);
    const png = await sharp(data, { raw: { width, height, channels: 4 } })
      .resize({ ...size, fit: 'fill' })
      .png({ compressionLevel: 3 })
      .toBuffer();
    return { png, area, ...size };
  },
  auditHead: async () => log.head(),
  audit: ({ anchors }) => checkAuditLogs(auditFolder, anchors),
});
