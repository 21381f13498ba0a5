/** The folders and files of `src/`, lowest first. Each may import its own row and those before. */
const layers = [
  'core',
  'language',
  'figures',
  'catalog',
  'store',
  'sandbox',
  'tools',
  'models',
  'gateway',
  'engine',
  'steps',
  'service',
  'slack',
  'http',
  'mcp',
  'terminal',
  'features',
  'app',
  'authoring',
  'cli',
  'index.ts',
];

/** Layers and packages that only the listed layers may import. */
const reserved = {
  tools: ['app'],
  models: ['app'],
  steps: ['app'],
  slack: ['terminal', 'features', 'app', 'authoring', 'cli'],
  kysely: ['store', 'features'],
  'pg-boss': ['store'],
  '@slack': ['slack', 'features', 'authoring'],
};

/** How many folders deep a file may lie in `src/`. */
const DEPTHS = [1, 2, 3, 4, 5];

const isFile = (layer) => layer.endsWith('.ts');

/** `toSrc` is exact, because `../http/` is a layer from one folder and `tools/http/` from another. */
function refusedTo(layer, toSrc) {
  const later = layers.slice(layers.indexOf(layer) + 1);
  const withheld = Object.keys(reserved).filter(
    (name) => name !== layer && !reserved[name].includes(layer),
  );
  return [...new Set([...later, ...withheld])].flatMap((name) => {
    if (!layers.includes(name)) return [name, `${name}/**`];
    return toSrc + (isFile(name) ? name.replace(/ts$/, 'js') : `${name}/**`);
  });
}

function refuse(files, group, message) {
  return {
    files: [files],
    rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] },
  };
}

function rulesOf(layer) {
  const message = `${layer} may not import this. See the layers in oxlint.config.js.`;
  if (isFile(layer)) return refuse(`src/${layer}`, refusedTo(layer, './'), message);
  return DEPTHS.map((depth) =>
    refuse(`src/${layer}${'/*'.repeat(depth)}`, refusedTo(layer, '../'.repeat(depth)), message),
  );
}

export default {
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'jest'],
  categories: { correctness: 'error' },
  ignorePatterns: ['dist'],
  rules: {
    'import/no-cycle': 'error',
    'typescript/no-floating-promises': 'error',
    'typescript/no-misused-promises': 'error',
    'jest/expect-expect': ['error', { assertFunctionNames: ['expect', 'expect*'] }],
    eqeqeq: 'error',
  },
  overrides: [
    {
      files: ['src/**/*.ts'],
      rules: {
        'typescript/no-explicit-any': 'error',
        'typescript/no-unsafe-assignment': 'error',
        'typescript/no-unsafe-member-access': 'error',
        'typescript/no-unsafe-return': 'error',
        'typescript/no-unsafe-argument': 'error',
        'typescript/no-non-null-assertion': 'error',
        'typescript/switch-exhaustiveness-check': [
          'error',
          { considerDefaultExhaustiveForUnions: true },
        ],
        'typescript/consistent-type-imports': 'error',
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
      },
    },
    // The last override that matches a file wins, so this one holds only outside every layer.
    refuse('src/**', ['**'], 'This file is in no layer. Give it a place in oxlint.config.js.'),
    ...layers.flatMap(rulesOf),
  ],
};
