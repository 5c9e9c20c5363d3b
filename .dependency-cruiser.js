// Each layer imports only from those before it; see CONTRIBUTING.md.
const LAYERS = [
  'core',
  'snapshot',
  'shell',
  'grants',
  'parsers',
  'hosts',
  'resolver',
  'effects',
  'artifacts',
  'config',
  'rules',
  'engine',
  'reporters',
  'github',
  'action',
  'lsp',
  'cli',
];

const createLayerPattern = (layers) => `^src/(?:${layers.join('|')})(?:/|\\.ts$)`;

export default {
  forbidden: [
    { name: 'no-cycle', severity: 'error', from: {}, to: { circular: true } },
    { name: 'no-layer', severity: 'error', from: { pathNot: createLayerPattern(LAYERS) }, to: {} },
    { name: 'unresolved', severity: 'error', from: {}, to: { couldNotResolve: true, path: '^\\.' } },
    ...LAYERS.slice(0, -1).map((layer, index) => ({
      name: `${layer}-imports-a-later-layer`,
      severity: 'error',
      from: { path: createLayerPattern([layer]) },
      to: { path: createLayerPattern(LAYERS.slice(index + 1)) },
    })),
    {
      name: 'cli-imports-github',
      severity: 'error',
      from: { path: createLayerPattern(['cli']) },
      to: { path: createLayerPattern(['github']) },
    },
  ],
  // Type imports count too.
  options: { exclude: 'node_modules', tsPreCompilationDeps: true },
};
