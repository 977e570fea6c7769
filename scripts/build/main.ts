import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { type Output, products, type Product, root } from './products.ts';

type Built = Record<string, { stamp: string; files: string[] }>;

const dist = join(root, 'dist');
const manifest = join(dist, 'build.json');

function filesUnder(path: string): string[] {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

function stampOf({ sources }: Product): string {
  const hash = createHash('sha256');
  for (const file of [...sources, 'package.json', 'package-lock.json', 'scripts/build'].flatMap((source) =>
    filesUnder(join(root, source)),
  )) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

// A running stack may read any of these at any moment.
function replace({ name, contents }: Output): void {
  const partial = join(dist, `${name}.${process.pid}`);
  writeFileSync(partial, contents);
  renameSync(partial, join(dist, name));
}

const built: Built = existsSync(manifest)
  ? (JSON.parse(readFileSync(manifest, 'utf8')) as { built: Built }).built
  : {};

async function refresh(name: string, product: Product): Promise<boolean> {
  const stamp = stampOf(product);
  const last = built[name];
  if (last?.stamp === stamp && last.files.every((file) => existsSync(join(dist, file)))) return false;
  const outputs = await product.build();
  const files = outputs.map((output) => output.name);
  outputs.forEach(replace);
  for (const file of last?.files ?? []) if (!files.includes(file)) rmSync(join(dist, file), { force: true });
  built[name] = { stamp, files };
  return true;
}

mkdirSync(dist, { recursive: true });
const changed = await Promise.all(Object.entries(products).map(([name, product]) => refresh(name, product)));
if (changed.includes(true)) {
  rmSync(join(dist, 'compile-cache'), { recursive: true, force: true });
  replace({ name: 'build.json', contents: JSON.stringify({ builtAt: Date.now(), built }) });
}
