/** The folders of `src/`, highest first. Each may import only those on the lines below it, and the leaves. */
const layers = [
  'cli',
  'action',
  'mcp',
  'bridge',
  'server',
  'runner',
  'team',
  'eval',
  'run',
  'doctor',
  'guard',
  'author',
  'review',
  'catalog',
  'install',
  'trust',
  'project',
  'sources',
  'agents',
  'policy',
  'vet',
  'protocol',
  'grant',
  'programs',
  'skill',
];

/** These know nothing of skills, and may import each other. */
const leaves = ['net', 'cache', 'archive', 'git', 'settings', 'files', 'text'];

const above = (folder) => layers.slice(0, layers.indexOf(folder));

const noImportOf = (folders, message = 'Imports point down the list in oxlint.config.mjs.') => ({
  regex: `^(\\.\\./)+(${folders.join('|')})/`,
  message,
});

const restrict = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

const noNode = { regex: '^node:', message: 'The mod or the pages bundle this code, and have no Node modules.' };

export default {
  plugins: ['typescript', 'unicorn', 'oxc', 'import'],
  categories: { correctness: 'error' },
  rules: {
    'no-control-regex': 'off',
    'no-console': 'error',
    'no-empty': 'error',
    eqeqeq: 'error',
    'prefer-const': 'error',
    'import/no-cycle': ['error', { ignoreTypes: false }],
    'unicorn/prefer-node-protocol': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
  },
  overrides: [
    ...layers.slice(1).map((folder) => restrict([`src/${folder}/**`], noImportOf(above(folder)))),
    restrict([...leaves.map((leaf) => `src/${leaf}/**`), 'src/error.ts', 'src/package.ts'], noImportOf(layers)),
    restrict(
      ['src/server/**'],
      noImportOf(above('server')),
      noImportOf(above('agents').slice(layers.indexOf('runner')), 'The server never fetches or executes a skill.'),
    ),
    // The schemas enumerate the agents' ids, which have one list.
    restrict(['src/protocol/**'], noImportOf(above('protocol').filter((folder) => folder !== 'agents')), {
      group: ['**/agents/**', '!**/agents/registry.ts'],
    }),
    restrict(['src/agents/registry.ts', 'src/agents/*/{adapter,hook}.ts'], noImportOf(above('agents')), noNode),
    restrict(['src/skill/manifest/**'], noImportOf(above('skill')), noNode),
    restrict(['src/text/**'], noImportOf(layers), noNode),
    {
      files: ['test/**', 'bench/**', 'scripts/**'],
      rules: {
        'typescript/no-floating-promises': 'off',
        'typescript/no-base-to-string': 'off',
        'typescript/restrict-template-expressions': 'off',
        'typescript/require-array-sort-compare': 'off',
        'typescript/unbound-method': 'off',
        'no-console': 'off',
      },
    },
  ],
};
