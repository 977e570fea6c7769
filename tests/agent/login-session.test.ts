import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { findLoginSession } from '../../targets/agent/login-session.ts';

let processes;
let lastPid = 0;

beforeEach(() => void (processes = mkdtempSync(join(tmpdir(), 'reprise-proc-'))));
afterEach(() => rmSync(processes, { recursive: true }));

function running(name, ...variables) {
  const folder = join(processes, String(++lastPid));
  mkdirSync(folder);
  writeFileSync(join(folder, 'comm'), `${name}\n`);
  writeFileSync(join(folder, 'environ'), variables.map((variable) => `${variable}\0`).join(''));
}

test('takes the one desktop, and passes over sandboxes, forwarded displays and unrelated variables', () => {
  running('xfce4-session', 'DISPLAY=:0.0', 'XAUTHORITY=/run/cookie', 'API_KEY=private');
  running('xfwm4', 'DISPLAY=:0', 'DBUS_SESSION_BUS_ADDRESS=unix:path=/run/bus');
  running('openbox', 'DISPLAY=:70', 'REPRISE_DESKTOP_STATE=/sandbox/state');
  running('bash', 'DISPLAY=localhost:10.0');
  expect(findLoginSession(undefined, processes)).toEqual({
    DISPLAY: expect.stringMatching(/^:0/),
    XAUTHORITY: '/run/cookie',
    DBUS_SESSION_BUS_ADDRESS: 'unix:path=/run/bus',
  });
});

test('does not guess between two desktops, and takes the one that is named', () => {
  running('openbox', 'DISPLAY=:1', 'XAUTHORITY=/one');
  running('openbox', 'DISPLAY=:2', 'XAUTHORITY=/two');
  expect(() => findLoginSession(undefined, processes)).toThrow(/several desktops \(:\d, :\d\).*\?display=/);
  expect(findLoginSession(':2', processes)).toEqual({ DISPLAY: ':2', XAUTHORITY: '/two' });
});

test('says so when nobody is logged in', () => {
  expect(() => findLoginSession(undefined, processes)).toThrow(/no desktop that is open/);
});

test('passes on that a session is Wayland, so that the backend can refuse it by name', () => {
  running('gnome-shell', 'DISPLAY=:0', 'XDG_SESSION_TYPE=wayland');
  expect(findLoginSession(undefined, processes).XDG_SESSION_TYPE).toBe('wayland');
});
