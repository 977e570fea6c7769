const ours = '^(artifacts-schema|targets|activities|workflows|workers|cli|console|studies|scripts|tests)/';

const mayImport = (folder, allowed) => ({
  name: `${folder}-imports`,
  comment: `${folder}/ may import only itself${allowed.map((path) => `, ${path}`).join('')}.`,
  severity: 'error',
  from: { path: `^${folder}/` },
  to: { path: ours, pathNot: [folder, ...allowed].map((path) => `^${path}/`) },
});

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    mayImport('artifacts-schema', []),
    mayImport('targets', ['artifacts-schema']),
    mayImport('activities', ['artifacts-schema', 'targets/client', 'targets/perception']),
    mayImport('workflows', ['artifacts-schema', 'activities']),
    mayImport('workers', ['artifacts-schema', 'targets', 'activities', 'workflows']),
    mayImport('cli', ['artifacts-schema', 'workers/client']),
    mayImport('console', ['artifacts-schema', 'workers/client']),
    rule(
      'workflows-take-only-types-from-activities',
      { path: '^workflows/' },
      { path: '^activities/', dependencyTypesNot: ['type-only', 'type-import'] },
    ),
    rule(
      'perception-does-no-desktop-io',
      { path: '^targets/perception/' },
      { path: '^targets/', pathNot: '^targets/perception/' },
    ),
    rule(
      'harness-imports-only-types',
      { path: '^activities/agent/harness/' },
      { pathNot: '^activities/agent/harness/', dependencyTypesNot: ['type-only', 'type-import'] },
    ),
    rule('unresolved', {}, { couldNotResolve: true }),
  ],
  options: {
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
