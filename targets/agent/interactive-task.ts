import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { StartInSession } from './session-bridge.ts';

const escapeXml = (text: string) => text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
const schtasks = (...args: string[]) =>
  promisify(execFile)('schtasks', args, { windowsHide: true, timeout: 10_000 });

/**
 * A task with no trigger, for the user who registers it. The defaults would keep it from running on battery, end it
 * after three days and lower its priority. A headless console shows no window to take the focus.
 */
const taskDefinition = (command: string[]) => `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Principals>
    <Principal id="Author"><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal>
  </Principals>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>conhost.exe</Command>
      <Arguments>--headless ${escapeXml(command.map((word) => `"${word}"`).join(' '))}</Arguments>
    </Exec>
  </Actions>
</Task>`;

/** Starts `program` on the logged-on user's desktop through the Task Scheduler. Deleting the task does not end it. */
export const asInteractiveTask =
  (program: string): StartInSession =>
  async (ticket) => {
    const name = `reprise-${randomUUID()}`;
    const remove = () => schtasks('/Delete', '/TN', name, '/F').catch(() => {});
    const definition = `${ticket}.xml`;
    writeFileSync(
      definition,
      `\ufeff${taskDefinition([process.execPath, program, 'session', ticket])}`,
      'utf16le',
    );
    try {
      await schtasks('/Create', '/TN', name, '/XML', definition);
      await schtasks('/Run', '/TN', name);
      return remove;
    } catch (error) {
      await remove();
      throw new UsageError(
        `The Task Scheduler on the far machine did not start the agent. Let this user create tasks.\n${messageOf(error)}`,
      );
    }
  };
