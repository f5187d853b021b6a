import { test } from 'vitest';
import { activeWith, every, expectLines } from './guarded.ts';

const json = JSON.stringify;

async function expectTasks(files, asking: string[], silent: string[]) {
  const { talk, project } = await activeWith({});
  project.write(files);
  await expectLines(talk, { ...every(asking, 'ask'), ...every(silent, 'silent') });
}

test("a Taskfile's task is judged by its commands, and those of the tasks that it starts", async () => {
  const taskfile = `version: '3'
vars: { TOOL: wrangler }
includes:
  site: { taskfile: ./site, dir: ./site, aliases: [s] }
tasks:
  default: [go build]
  short: npm publish
  live:
    aliases: [l]
    cmds: ['{{.TOOL}} deploy {{.CLI_ARGS}}']
  all: { deps: [default, live] }
  later: { cmds: [{ defer: { task: short } }] }
  each:
    cmds: [{ task: npm, vars: { ACTION: publish } }]
  npm: { cmd: 'npm {{.ACTION | default "test"}}' }
  maybe: '{{if .CI}}cargo publish{{end}}'
  'out-*': git push --force
  loop: { deps: [loop], vars: { A: '${'{{.A}}'.repeat(100)}' }, cmd: 'echo {{.A}}' }
`;
  await expectTasks(
    {
      'Taskfile.yml': taskfile,
      'site/Taskfile.yaml': "tasks:\n  up: npm run up\n  back: [{ task: ':short' }]\n  check: npm test\n",
      'site/package.json': json({ scripts: { up: 'vercel --prod' } }),
      'package.json': json({ scripts: { ship: 'task live' } }),
      'broken/Taskfile.yml': 'tasks: [',
    },
    ['short', '-s l', 'all', 'later', 'each', 'npm ACTION=publish', 'maybe', 'out-now', 's:up', 'site:back']
      .concat('-d site up', '-t site/Taskfile.yaml up')
      .map((rest) => `task ${rest}`)
      .concat('cd src && task live', 'npm run ship'),
    ['', 'npm', 'loop', 'none', 'site:check', '--dry live', '--summary live', '-d broken'].map(
      (rest) => `task ${rest}`,
    ),
  );
});

const workspace = {
  'package.json': json({ workspaces: ['apps/*', 'packages/*'], scripts: { go: 'turbo run ship', tag: 'npm publish' } }),
  'apps/web/package.json': json({
    name: '@acme/web',
    scripts: { build: 'next build', ship: 'vercel --prod', all: 'true' },
    dependencies: { '@acme/ui': '*' },
  }),
  'apps/docs/package.json': json({ name: 'docs', scripts: { ship: 'echo nothing', test: 'vitest' } }),
  'packages/ui/package.json': json({ name: '@acme/ui', scripts: { out: 'npm publish' } }),
  'node_modules/other/package.json': json({ scripts: { build: 'npm publish' } }),
  'node_modules/.bin/turbo': '',
};

test('a script is read in each package that a package manager selects', async () => {
  const asking = ['pnpm -r ship', 'pnpm --filter @acme/web run ship', 'npm run out --workspaces', 'lerna run out'];
  await expectTasks(
    workspace,
    [...asking, 'npm run ship -w apps/web', 'yarn workspace @acme/ui run out', 'yarn workspaces foreach -A run out'],
    ['pnpm -r build', 'pnpm -r tag', 'pnpm -F docs ship', 'lerna run ship --scope docs', 'npm test --workspaces'],
  );
});

test("Turborepo's task is judged by the scripts of its packages, and those that it depends on", async () => {
  const tasks = { all: { dependsOn: ['^out'] }, finish: { dependsOn: ['//#tag'] }, test: { dependsOn: ['test'] } };
  const filtered = ['-F web', '--filter=./apps/*', '--filter=docs...'].map((filter) => `turbo run ship ${filter}`);
  await expectTasks(
    {
      ...workspace,
      'turbo.json': `// With a comment\n${json({ tasks })}`,
      'apps/docs/turbo.json': json({ extends: ['//'], tasks: { live: { dependsOn: ['@acme/web#ship'] } } }),
    },
    [...filtered, 'turbo ship', 'pnpm turbo all', 'npx turbo run finish', 'npm run go', 'cd apps/docs && turbo live'],
    [
      ...['build test', 'tag', 'ship --filter docs', "ship -F '!@acme/web'", 'all -F docs', 'ship --dry=json'].map(
        (rest) => `turbo run ${rest}`,
      ),
      'cd apps/docs && turbo ship',
    ],
  );
});

test("Nx's target is judged by its commands, its script or its executor's name", async () => {
  const targets = {
    build: { executor: '@nx/js:tsc' },
    live: { command: 'fly deploy' },
    'go:up': { executor: 'nx:run-commands', options: { commands: [{ command: 'make up' }], cwd: '{projectRoot}' } },
    staged: { command: 'true', configurations: { production: { command: 'fly deploy' } } },
    plugin: { executor: '@nx/js:release-publish' },
    all: { dependsOn: [{ projects: ['@acme/ui'], target: 'out' }] },
    finish: {},
  };
  const lines = (...rests) => rests.map((rest) => `nx ${rest}`);
  await expectTasks(
    {
      ...workspace,
      'nx.json': json({ targetDefaults: { finish: { dependsOn: ['build', 'live'] } } }),
      'services/api/project.json': json({ name: 'api', targets }),
      'services/api/Makefile': 'up:\n\tcargo publish\n',
    },
    [
      ...lines('live api', 'run api:go:up', 'run api:staged:production', 'plugin api', 'all api', 'finish api'),
      ...lines('run-many -t build live', 'affected --targets=build,ship', 'run-many -t ship -p docs web', 'release'),
      'cd services/api && yarn nx live',
    ],
    lines('build api', 'ship docs', 'run-many -t build test', 'run-many -t ship -p docs', 'release version', 'graph'),
  );
});
