import type { Plugin } from 'esbuild';

const namespace = 'builtin';

// Each is costly, only some commands use it, and it is a plain collection of functions and classes.
const deferred =
  /^node:(child_process|crypto|fs|fs\/promises|net|os|readline|sqlite|stream\/consumers|timers\/promises|util)$/;

function standInFor(id: string): string {
  const loaded = `process.getBuiltinModule(${JSON.stringify(id)})`;
  if (!deferred.test(id)) return `module.exports = ${loaded};`;
  // A bundle reads a CommonJS export at each use, and keeps the prototype of the exports.
  return `module.exports = Object.create(new Proxy({}, { get: (_, name) => name === '__esModule' ? undefined : ${loaded}[name] }));`;
}

/**
 * To `import` one of Node's modules is to read all of its exports, which loads every part that Node had put off: for
 * `node:util`, worker threads. Where Node was built with no code cache, as conda's is, that is most of a command's start.
 */
export const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace } : undefined,
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: standInFor(path) }));
  },
};
