import { agentOperations } from '../../artifacts-schema/operations/agent.ts';
import { desktopOperations } from '../../artifacts-schema/operations/desktop.ts';
import type { Undo } from '../desktop.ts';
import { createPresence } from '../presence/handlers.ts';
import { createRecordHandlers } from '../recorder/handlers.ts';
import { createStepHandlers } from '../steps/handlers.ts';
import { expectingAnswers } from '../steps/responsive.ts';
import { verifyHandlers } from '../verify/handlers.ts';
import { serve, type Streams } from '../wire/calls.ts';
import { declaredFileHandlers } from './declared-files.ts';
import { createDesktopHandlers } from './desktop-handlers.ts';
import { postGuardian } from './guardian.ts';
import { openPlace, type Place } from './place.ts';

async function servePlace(place: Place, streams: Streams, program: string): Promise<void> {
  const { desktop, folder } = place;
  let dismissGuardian: Undo | undefined;
  const presence = createPresence(desktop, folder, () => (dismissGuardian ??= postGuardian(program)));
  const handlers = {
    ...createDesktopHandlers(place, program),
    ...presence.handlers,
    ...verifyHandlers,
    ...declaredFileHandlers,
    ...createStepHandlers({ desktop: expectingAnswers(presence.view), drive: presence.drive, folder }),
    ...createRecordHandlers({ desktop }),
  };
  void desktop.lost.then(() => streams.input.destroy());
  await serve(agentOperations, handlers, streams);
  await presence.close();
  dismissGuardian?.();
  await desktop.close();
}

/** The caller's first call is the only way to tell it why there is no desktop. */
export const refuse = (streams: Streams, error: unknown): Promise<void> =>
  serve({ hello: desktopOperations.hello }, { hello: () => Promise.reject(error) }, streams);

/** Answers calls until the input closes or the desktop is lost. */
export async function serveDesktop(streams: Streams, program: string): Promise<void> {
  await openPlace(process.env).then(
    (place) => servePlace(place, streams, program),
    (error: unknown) => refuse(streams, error),
  );
}
