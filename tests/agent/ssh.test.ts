import { execFile, execFileSync, spawn } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { connectAgent } from '../../targets/client/connect-agent.ts';
import { resolveSshConfig } from '../../targets/client/ssh/config.ts';
import { confiningLine } from '../../targets/client/ssh/confine.ts';
import { logIn } from '../../targets/client/ssh/login.ts';
import { parseTarget } from '../../targets/client/target.ts';
import { Unreachable } from '../../targets/client/unreachable.ts';
import { decodePng } from '../../targets/perception/pixels.ts';
import { startTestDesktop, until } from '../support/desktop.ts';
import { makeKey, startSshd } from '../support/sshd.ts';
import { mousepadContext, mousepadStep } from './mousepad.ts';

const user = userInfo().username;
let screen, sshd, url, trusted, authorized;

const connect = (address = url, env = sshd.env) => connectAgent(parseTarget(address), env);
const configure = (text) => writeFileSync(join(sshd.ssh, 'config'), text, { mode: 0o600 });

async function canLogIn(address = url, env = sshd.env) {
  (await logIn(await resolveSshConfig(parseTarget(address), env), env)).end();
  return true;
}

async function refusalOf(connecting) {
  const error = await connecting.then(
    () => 'It connected.',
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(UsageError);
  return error.message;
}

beforeAll(async () => {
  [screen, sshd] = await Promise.all([startTestDesktop(), startSshd()]);
  url = `${sshd.url}?display=${screen.env.DISPLAY}`;
  trusted = readFileSync(sshd.knownHosts);
  authorized = readFileSync(sshd.authorizedKeys);
  writeFileSync(join(sshd.farHome, '.bashrc'), 'echo -n "Welcome, with no line feed"\n');
});
afterEach(() => {
  writeFileSync(sshd.knownHosts, trusted);
  writeFileSync(sshd.authorizedKeys, authorized);
  configure('');
});
afterAll(async () => {
  await screen.stop();
  sshd.stop();
});

describe('host keys', () => {
  const entry = (key) => `[127.0.0.1]:${sshd.port} ${key}\n`;

  test('refuses an unknown one, whatever the settings say, and installs nothing', async () => {
    rmSync(sshd.knownHosts);
    configure('StrictHostKeyChecking no\n');
    expect(await refusalOf(connect())).toMatch(/SHA256:.* is unknown/);
    expect([existsSync(sshd.knownHosts), existsSync(join(sshd.farHome, '.cache'))]).toEqual([false, false]);
  });

  test('refuses a changed one, and a revoked one', async () => {
    writeFileSync(sshd.knownHosts, entry(makeKey(join(sshd.folder, 'former'))));
    expect(await refusalOf(connect())).toMatch(/has changed/);
    writeFileSync(sshd.knownHosts, `${entry(sshd.hostKeys[0])}@revoked * ${sshd.hostKeys[0]}\n`);
    expect(await refusalOf(connect())).toMatch(/is revoked/);
  });

  test("finds a hashed entry for a key that is not the host's first choice", async () => {
    writeFileSync(sshd.knownHosts, entry(sshd.hostKeys[1]));
    execFileSync('ssh-keygen', ['-H', '-f', sshd.knownHosts], { stdio: 'ignore' });
    expect(readFileSync(sshd.knownHosts, 'utf8')).toMatch(/^\|1\|/);
    expect(await canLogIn()).toBe(true);
  });
});

describe('logging in', () => {
  test('follows an alias with its own RSA key, through a jump host', async () => {
    writeFileSync(sshd.authorizedKeys, `${makeKey(join(sshd.ssh, 'ledger key'), 'rsa')}\n`);
    configure(`Host ledger
      ProxyJump gate
    Host ledger gate
      HostName 127.0.0.1
      Port ${sshd.port}
      User ${user}
      IdentityFile "${sshd.ssh}/ledger key"
      UserKnownHostsFile ${sshd.knownHosts}\n`);
    expect(await canLogIn('ssh://ledger')).toBe(true);
  });

  test('uses a key with a passphrase through the SSH agent, and says so when it is not there', async () => {
    const [key, socket] = [join(sshd.ssh, 'locked'), join(sshd.folder, 'agent')];
    const env = { ...sshd.env, SSH_AUTH_SOCK: socket };
    writeFileSync(sshd.authorizedKeys, `${makeKey(key)}\n`);
    expect(await refusalOf(canLogIn(url, env))).toMatch(/accepted none of your SSH keys.*ssh-add/);
    const keyring = spawn('ssh-agent', ['-D', '-a', socket], { stdio: 'ignore' });
    try {
      await until(() => promisify(execFile)('ssh-add', [key], { env }));
      execFileSync('ssh-keygen', ['-p', '-a', '1', '-N', 'passphrase', '-f', key]);
      expect(await canLogIn(url, env)).toBe(true);
      configure('IdentitiesOnly yes\n');
      expect(await refusalOf(canLogIn(url, env))).toMatch(/accepted none/);
      configure('IdentitiesOnly yes\nIdentityFile ~/.ssh/locked\n');
      expect(await canLogIn(url, env)).toBe(true);
    } finally {
      keyring.kill();
    }
  });

  test('a server that has gone is unreachable', async () => {
    const gone = await startSshd();
    gone.stop();
    await expect(connect(gone.url)).rejects.toBeInstanceOf(Unreachable);
  });
});

describe('the far agent', () => {
  test('says how to get Node when it is missing or old', async () => {
    expect(await refusalOf(connect(`${url}&node=/no/such/node`))).toMatch(
      /did not start Node.*22\.18.*winget/,
    );
    const [old, disguise] = [join(sshd.folder, 'old-node'), join(sshd.folder, 'disguise.cjs')];
    writeFileSync(disguise, `Object.defineProperty(process.versions, 'node', { value: '22.9.0' });`);
    writeFileSync(old, `#!/bin/sh\nexec node -r ${disguise} "$@"\n`, { mode: 0o700 });
    expect(await refusalOf(connect(`${url}&node=${old}`))).toMatch(/has Node 22\.9\.0.*22\.18/);
  });

  test('is installed once, finds the desktop, and crops and scales there', async () => {
    const [far, near] = await Promise.all([connect(), connectAgent({ kind: 'local' }, screen.env)]);
    expect(far.hello.desktop).toBe(near.hello.desktop);
    const area = { x: 100, y: 100, width: 400, height: 200 };
    const { png } = await far.call('capture', { area, maxEdge: 100 });
    expect(await decodePng(png)).toMatchObject({ width: 100, height: 50 });

    await far.call('acquire', { lease: 'far' });
    await screen.person.move({ x: 5, y: 700 });
    const { id } = await until(async () => (await near.call('pauseState', {})).pause);
    await near.call('resume', { pause: id });
    await Promise.all([far.close(), near.close()]);

    const shelf = join(sshd.farHome, '.cache/reprise/agents');
    const installed = () => readdirSync(shelf).map((name) => statSync(join(shelf, name)).ino);
    const before = installed();
    await (await connect()).close();
    expect([before.length, installed()]).toEqual([1, before]);
  });

  test('has all that it needs to read the screen', async () => {
    await screen.launch(['mousepad', '--disable-server'], 'Mousepad');
    const far = await connect();
    const context = mousepadContext();
    await until(
      async () =>
        (await far.call('acquire', { lease: context.lease, lapseMs: 60_000 })).status === 'acquired',
    );
    await far.call('begin', { context, launch: {}, abandon: false });
    const step = mousepadStep({ text: 'Document' }, { kind: 'hover' });
    const reply = await far.call('step', { context, step, visit: 1, verifiedNext: false });
    await far.close();
    expect(reply).toMatchObject({ verdict: { status: 'done' }, report: { guard: { by: 'text' } } });
  });

  test('finds a Node that is not on the PATH of the login', async () => {
    appendFileSync(join(sshd.farHome, '.bashrc'), 'node() { return 127; }\n');
    const far = await connect();
    expect(await far.call('monitors', {})).toHaveLength(1);
    await far.close();
  });

  test('a confined key reaches the agent and nothing else', async () => {
    const publicKey = readFileSync(join(sshd.ssh, 'id_ed25519.pub'), 'utf8');
    const line = await confiningLine(parseTarget(url), sshd.env, publicKey);
    expect(line).toMatch(/^restrict,command=".*agent\.mjs' ssh" ssh-ed25519 \S+ test$/);
    writeFileSync(sshd.authorizedKeys, `${line}\n`);
    const far = await connect();
    expect(await far.call('monitors', {})).toHaveLength(1);
    await far.close();

    const marker = join(sshd.folder, 'marker');
    const client = await logIn(await resolveSshConfig(parseTarget(url), sshd.env), sshd.env);
    await new Promise((resolve) =>
      client.exec(`touch ${marker}`, (_, channel) => channel.on('close', resolve).end().resume()),
    );
    client.end();
    expect(existsSync(marker)).toBe(false);
  });

  test('a key that is confined to another build gets the remedy', async () => {
    const publicKey = readFileSync(join(sshd.ssh, 'id_ed25519.pub'), 'utf8');
    const line = await confiningLine(parseTarget(url), sshd.env, publicKey);
    const [program] = /\/[^']*agent\.mjs/.exec(line);
    const earlier = program.replace('agent.mjs', 'earlier.mjs');
    writeFileSync(earlier, `${readFileSync(program, 'utf8')}\n`);
    writeFileSync(sshd.authorizedKeys, `${line.replace(program, earlier)}\n`);
    expect(await refusalOf(connect())).toMatch(/another build.*reprise confine/);
  });
});
