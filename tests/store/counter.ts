// Adds one to a counter in a folder store for ever, and prints each value that it was the one to reach.
import { writeSync } from 'node:fs';
import { FolderStore } from '../../activities/store/folder-store.ts';

const store = new FolderStore(process.argv[2]);
for (;;) {
  const seen = await store.resolve('test/counter');
  const next = (seen ? Number(String(await store.get(seen))) : 0) + 1;
  if (await store.swap('test/counter', seen, await store.put(Buffer.from(String(next)))))
    writeSync(1, `${next}\n`);
}
