import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hashOf } from '../../activities/store/blobs.ts';
import { writePrivateFile } from '../../activities/store/private-files.ts';
import { openHome } from '../home.ts';
import { nodeArguments } from '../installation.ts';

type Start = { label: string; command: string[]; variables: Record<string, string> };
type Entry = { file: string; contents: string };

/** The Desktop Entry specification unescapes the line first, and then each quoted argument. */
function autostartEntry({ label, command, variables }: Start): Entry {
  const quote = (word: string) =>
    `"${word.replace(/["`$\\]/g, '\\$&')}"`
      .replaceAll('\\', '\\\\')
      .replaceAll('%', '%%')
      .replaceAll('\n', '\\n');
  const words = [...Object.entries(variables).map(([name, value]) => `${name}=${value}`), ...command];
  return {
    file: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', `${label}.desktop`),
    contents: `[Desktop Entry]\nType=Application\nName=Reprise\nNoDisplay=true\nExec=env ${words.map(quote).join(' ')}\n`,
  };
}

function launchAgent({ label, command, variables }: Start): Entry {
  const text = (value: string) =>
    `<string>${value.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`;
  const settings = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${text(value)}`);
  return {
    file: join(homedir(), 'Library/LaunchAgents', `${label}.plist`),
    contents: `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key>${text(label)}
<key>ProgramArguments</key><array>${command.map(text).join('')}</array>
<key>EnvironmentVariables</key><dict>${settings.join('')}</dict>
<key>RunAtLoad</key><true/>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
`,
  };
}

function startupScript({ label, command, variables }: Start): Entry {
  const quote = (word: string) => `"${word.replaceAll('%', '%%')}"`;
  const settings = Object.entries(variables).map(([name, value]) => `set ${quote(`${name}=${value}`)}`);
  return {
    file: join(
      process.env.APPDATA ?? homedir(),
      'Microsoft/Windows/Start Menu/Programs/Startup',
      `${label}.cmd`,
    ),
    contents: ['@echo off', 'chcp 65001 >nul', ...settings, command.map(quote).join(' '), ''].join('\r\n'),
  };
}

function loginEntry(): Entry {
  const { root } = openHome();
  const write =
    process.platform === 'win32'
      ? startupScript
      : process.platform === 'darwin'
        ? launchAgent
        : autostartEntry;
  return write({
    label: `reprise-${hashOf(Buffer.from(root)).slice(0, 8)}`,
    // A login has neither the shell's Node nor its PATH, on which the Temporal CLI may be.
    command: [process.execPath, ...nodeArguments('cli.mjs'), 'up'],
    variables: { REPRISE_HOME: root, PATH: process.env.PATH ?? '' },
  });
}

/** Adds or removes the entry that starts this home's stack at a graphical login, and gives its path. */
export async function setAtLogin(wanted: boolean): Promise<string> {
  const { file, contents } = loginEntry();
  await (wanted ? writePrivateFile(file, contents) : rm(file, { force: true }));
  return file;
}
