import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { canMount, mountSmallDisk } from '../../scripts/bench/chaos/small-disk.ts';
import { AuditLog, checkAuditLogs } from '../../targets/agent/audit-log.ts';

let folder, anchor, file, lines;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'reprise-audit-'));
  const log = new AuditLog(folder, ':0');
  for (const x of [1, 2, 3]) log.append('move', { x, y: 0 });
  anchor = log.head();
  log.append('read-clipboard');
  file = join(folder, `${anchor.log}.log`);
  lines = readFileSync(file, 'utf8').trimEnd().split('\n');
});
afterEach(() => rmSync(folder, { recursive: true }));

const problemsWith = async (changed, anchors = [anchor]) => {
  writeFileSync(file, changed.map((line) => `${line}\n`).join(''));
  return (await checkAuditLogs(folder, anchors)).faults.map(({ problem }) => problem);
};

test('an untouched log is private and bears out its anchor', async () => {
  expect(await checkAuditLogs(folder, [anchor])).toEqual({
    folder,
    logs: 1,
    entries: 5,
    anchored: 1,
    faults: [],
  });
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

const describeWithTmpfs = canMount() ? describe : describe.skip;

describeWithTmpfs('where a tmpfs can be mounted', () => {
  test('a full disk leaves no part of a line behind', async () => {
    const disk = mountSmallDisk();
    try {
      const filled = new AuditLog(disk.folder, 'desk');
      filled.append('move');
      disk.fill();
      expect(() => filled.append('move', { padding: 'x'.repeat(100_000) })).toThrow('ENOSPC');
      disk.makeRoom();
      filled.append('move');
      expect(await checkAuditLogs(disk.folder, [filled.head()])).toMatchObject({ entries: 3, faults: [] });
    } finally {
      disk.unmount();
    }
  });
});

test('the chain shows an edited or removed line', async () => {
  expect(await problemsWith(lines.with(2, lines[2].replace('"x":2', '"x":9')), [])).toEqual([
    'Its chain breaks at line 3.',
  ]);
  expect(await problemsWith(lines.toSpliced(1, 1), [])).toEqual(['Its chain breaks at line 2.']);
});

test('only the anchor shows a log that was chained anew', async () => {
  let hash = anchor.log;
  const rechained = lines.map((line) => {
    const entry = line.slice(65).replace('"x":2', '"x":9');
    hash = createHash('sha256')
      .update(hash + entry)
      .digest('hex');
    return `${hash} ${entry}`;
  });
  expect(await problemsWith(rechained, [])).toEqual([]);
  expect(await problemsWith(rechained)).toEqual([expect.stringMatching(/rewritten at or before line 4/)]);
});

test('the anchor shows a log that was cut short or deleted', async () => {
  expect(await problemsWith(lines.slice(0, 3))).toEqual([expect.stringMatching(/ends at line 3/)]);
  rmSync(file);
  expect((await checkAuditLogs(folder, [anchor])).faults).toEqual([
    { log: anchor.log, problem: 'It is missing.' },
  ]);
});

test("passes over the anchors of another desktop's logs", async () => {
  expect(await checkAuditLogs(join(folder, 'other'), [anchor])).toMatchObject({ logs: 0, faults: [] });
});
