import { posix, win32 } from 'node:path';
import { z } from 'zod';
import type { Machine } from '../../targets/client/machine.ts';
import { commandShape, exists, python, runInstalled } from './commands.ts';
import { fetchSource, type Visit } from './site.ts';

/** What the benchmarks hand to a metric as a path. */
export class Fetched {
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  /** As Python reads it: any line ending is a line feed, and a byte-order mark stays. */
  get text(): string {
    return Buffer.from(this.bytes).toString().replace(/\r\n?/g, '\n');
  }
}

type GetterKind = {
  settings: z.ZodType;
  /** Null stands for a file or window that is not there. */
  get: (visit: Visit, settings: unknown) => Promise<unknown>;
  /** Something of the kind that `get` gives, to tell beforehand whether a metric can take it. */
  sample: unknown;
};

const getter = <T>(
  sample: unknown,
  settings: z.ZodType<T>,
  get: (visit: Visit, settings: T) => Promise<unknown>,
): GetterKind => ({ settings, sample, get: (visit, given) => get(visit, settings.parse(given)) });

const aFile = new Fetched(new Uint8Array());
const fetched = (bytes: Uint8Array | undefined) => (bytes ? new Fetched(bytes) : null);
const pathOn = (machine: Machine, ...parts: string[]) =>
  (machine.system === 'windows' ? win32 : posix).join(...parts);

/** With `multi`, the other files are there for metrics that open them by name, and none of ours does. */
const OneFile = z
  .object({ path: z.union([z.string(), z.array(z.string())]), gives: z.tuple([z.int()]).default([0]) })
  .transform(({ path, gives }) => [path].flat()[gives[0]])
  .pipe(z.string().min(1));

const outputOf = (stream: 'stdout' | 'stderr') =>
  getter(
    '',
    z.object(commandShape),
    async ({ machine }, command) => (await runInstalled(machine, command))[stream],
  );

const listing = `def tree(path):
  node = {'type': 'directory', 'name': os.path.basename(path), 'children': []}
  for name in os.listdir(path):
    inner = os.path.join(path, name)
    node['children'].append(tree(inner) if os.path.isdir(inner) else {'type': 'file', 'name': name})
  return node
print(json.dumps(tree(sys.argv[1]) if os.path.isdir(sys.argv[1]) else None))`;

export const getterKinds = new Map<string, GetterKind>(
  Object.entries({
    rule: getter(undefined, z.object({ rules: z.json() }), async (_, { rules }) => rules),
    vm_command_line: outputOf('stdout'),
    vm_command_error: outputOf('stderr'),
    vm_file: getter(aFile, OneFile, async ({ machine }, path) => fetched(await machine.getFile(path))),
    cloud_file: getter(aFile, OneFile, async (visit, source) => fetched(await fetchSource(visit, source))),
    cache_file: getter(aFile, z.object({ path: z.string() }), async ({ saved }, { path }) => {
      const output = saved.get(path);
      if (output === undefined) throw new Error(`No step of postconfig saved ${path}.`);
      return new Fetched(Buffer.from(output));
    }),
    list_directory: getter({ children: [] }, z.object({ path: z.string() }), async ({ machine }, { path }) =>
      JSON.parse(await python(machine, listing, path)),
    ),
    vm_active_window_title: getter(
      '',
      z.object({}),
      async ({ machine }) => (await machine.activeWindowTitle()) ?? null,
    ),
    vm_file_exists_in_vm_folder: getter(
      1,
      z.object({ folder_name: z.string(), file_name: z.string() }),
      async ({ machine }, { folder_name, file_name }) =>
        // The original takes an empty file for none.
        Number(Boolean((await machine.getFile(pathOn(machine, folder_name, file_name)))?.length)),
    ),
    vm_folder_exists_in_documents: getter(
      true,
      z.object({ folder_name: z.string() }),
      ({ machine }, { folder_name }) =>
        exists(machine, pathOn(machine, machine.home, 'Documents', folder_name), 'isdir'),
    ),
    is_file_saved_desktop: getter(
      '',
      z.object({ filename: z.string(), textcontent: z.string() }),
      async ({ machine }, { filename, textcontent }) => {
        const file = fetched(await machine.getFile(pathOn(machine, machine.home, 'Desktop', filename)));
        return String(file?.text.includes(textcontent) ?? false);
      },
    ),
  }),
);
