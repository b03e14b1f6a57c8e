const core = ['contract', 'text', 'custody', 'verify'];
const features = ['sources', 'formats', 'judge', 'report', 'mcp', 'a2a'];
const belowAgents = [...core, 'net', ...features, 'store', 'api', 'host'];

/** For each folder of src/, the other folders that it may import. */
const mayImport = {
  contract: [],
  text: [],
  custody: ['contract'],
  verify: ['contract', 'text', 'custody'],
  net: [],
  sources: [...core, 'net'],
  formats: [...core, 'net', 'report'],
  judge: [...core, 'net'],
  report: [...core, 'net'],
  mcp: [...core, 'sources', 'net'],
  a2a: [...core, 'sources', 'net'],
  store: ['contract'],
  host: ['store', 'net'],
  api: [...core, 'net', ...features, 'store'],
  agents: belowAgents,
};

module.exports = {
  forbidden: [
    ...Object.entries(mayImport).map(([folder, allowed]) => ({
      name: `layer-${folder}`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: '^src/', pathNot: `^src/(${[folder, ...allowed].join('|')})/` },
    })),
    {
      name: 'core-does-no-io',
      severity: 'error',
      from: { path: `^src/(${core.join('|')})/` },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    {
      name: 'only-declared-dependencies',
      severity: 'error',
      from: { path: '^src/' },
      to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only'] },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
