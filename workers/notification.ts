import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Notifier } from '../activities/batch/notices.ts';
import { withoutSecrets } from './environment.ts';

const title = 'Reprise';
const timeout = 10_000;

// The text goes by a variable, so that it is never read as part of a script.
const onMacOs = `display notification (system attribute "REPRISE_NOTICE") with title "${title}"`;
const onWindows = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object System.Windows.Forms.NotifyIcon
$icon.Icon = [System.Drawing.SystemIcons]::Information
$icon.Visible = $true
$icon.ShowBalloonTip(5000, '${title}', $env:REPRISE_NOTICE, 'Info')
Start-Sleep 5
$icon.Dispose()`;

const withoutMarkup = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function commandFor(text: string): [string, string[]] {
  if (process.platform === 'darwin') return ['osascript', ['-e', onMacOs]];
  if (process.platform === 'win32') return ['powershell', ['-NoProfile', '-Command', onWindows]];
  return ['notify-send', ['--app-name', title, '--', title, withoutMarkup(text)]];
}

export const showNotification: Notifier = async (variables, text) => {
  const env = { ...withoutSecrets(process.env), ...variables, REPRISE_NOTICE: text };
  await promisify(execFile)(...commandFor(text), { env, timeout, windowsHide: true });
};
