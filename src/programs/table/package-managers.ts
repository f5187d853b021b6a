import type { Family, Program } from '../program.ts';
import { type ParsedOptions, valuesOf } from '../shell/options.ts';
import { runtimeRun } from './interpreters.ts';

const nodeRegistry =
  /(?:^| )(?:--(?:@[\w.-]+:)?registry[= ]|set (?:-\S+ )*(?:\S+[:.])?(?:registry|npmRegistryServer)[= ])/;
const indexOption =
  /(?:^| )(?:(?:-i|--(?:extra-)?index-url|--(?:default-)?index|--find-links)[= ]|\w\.(?:extra-)?index-url )/;
const indexSetting = /^(?:source add (?:-\S+ )*\S+ |config .*\b(?:(?:extra-)?index-url|pypi\.url|repositories\.\S+) )/;
const nugetSource =
  /^(?:nuget (?:add|update) source |sources? add .*-source |(?:add|restore|tool|install) .*-(?:-add-|-)?source (?=http))/i;
const gemSource = /(?:^sources (?:.* )?(?:-a|--add)|(?:^| )--source)[= ]/;
const condaChannel = /^config .*--(?:add|prepend|append|set) (?:channels|default_channels|channel_alias) /;
const goProxy = /^env -w .*GOPROXY=/;
const cargoIndex = /(?:^| )--(?:index|registry)[= ]/;
const bundleMirror = /^config .*mirror\.\S+ /;
const composerRepository = /^config .*\brepo(?:s|sitories)?\.\S+ (?:composer )?/;
const goModule = /^([\w-]+\.[\w.-]+\/[^@]+)(@.*)?$/;
const denoPackage = /^(?:npm|jsr):(@?[^@]+)/;

const builds = true;

const node: Program = {
  valued:
    '--registry --prefix -p --package -c --call --cache -w --workspace --filter -F -C --dir --cwd --tag --otp --access',
  registry: [nodeRegistry],
  builds,
};
const nodeManager: Program = {
  ...node,
  installs: 'install|i|add',
  installsOutside: 'install|i|add -g|--global|--location=global, global add',
  tasks: 'run|run-script',
  taskFile: 'package.json',
  taskOptions: { folder: '--prefix -C --dir --cwd', packages: '-w --workspace --filter -F' },
  inEveryPackage: '--workspaces|-ws|--recursive|-r, workspaces',
  secrets: { '~/.npmrc': 'config get *_auth*|*AuthToken*, get *_auth*' },
  writes: { '~/.npmrc': 'login|adduser|logout, config set *_auth*|script-shell*|node-options*' },
  acts: {
    publish: 'publish, npm publish, workspace * publish, dist-tag add|set|rm, tag add|remove',
    'delete-remote': 'unpublish, deprecate',
    'change-access':
      'owner|author add|rm|remove, access set|grant|revoke|public|restricted, team|org add|rm|set|create|destroy, token revoke',
    'read-secrets': 'token create',
  },
};
const publisher: Program = { acts: { publish: 'publish', 'delete-remote': 'unpublish' } };
const python: Program = {
  valued:
    '-r -e -c -i -p -t --target --requirement --from --spec --with --with-requirements --with-editable --python --project --directory --extra --group --package --env-file --index --index-url --default-index --extra-index-url',
  registry: [indexOption, indexSetting],
  asModule: true,
  builds,
};

const runsPackage =
  (pattern: RegExp) =>
  ({ operands: [action, target = ''] }: ParsedOptions) =>
    action === 'run' ? { guessed: true, runsPackage: pattern.exec(target)?.[1] } : undefined;

/** The package managers of languages, and their runners. */
export const packageManagers: Family = {
  npm: { ...nodeManager, fetches: 'exec|x|create|init' },
  'pnpm yarn': {
    ...nodeManager,
    valued: node.valued!.replace(' -w ', ' '),
    fetches: 'dlx|create',
    launches: 'exec, ...',
    ordinary: 'deploy * --filter|-F',
    tasks: 'run, workspace * run, workspace *, workspaces foreach run, workspaces run|foreach, ...',
  },
  bun: { ...nodeManager, fetches: 'x|create', runs: runtimeRun },
  'npm-run-all run-s run-p': { tasks: '...', taskFile: 'package.json', builds },
  'npx pnpx bunx': { ...node, fetches: '...' },
  deno: {
    runs: runtimeRun,
    reach: runsPackage(denoPackage),
    acts: { publish: 'publish', deploy: 'deploy' },
    installsOutside: 'install -g|--global',
    tasks: 'task',
    builds,
  },
  'changeset changesets jsr vsce ovsx clawhub': publisher,
  lerna: {
    ...publisher,
    valued: '--scope --ignore --concurrency',
    tasks: 'run',
    taskFile: 'package.json',
    taskOptions: { packages: '--scope' },
    inEveryPackage: 'run',
  },
  'semantic-release release-it np': {
    ordinary: '-d|--preview|--version|--changelog, version|changelog --print*',
    acts: { publish: '...' },
  },

  pip: {
    ...python,
    installs: 'install',
    installsOutside: 'install --user',
    reach: (options) => ({ guessed: true, writes: valuesOf(options, '-t --target') }),
  },
  pipx: { ...python, installs: 'install', installsOutside: 'install|inject', fetches: 'run' },
  uv: {
    ...python,
    installs: 'add, pip|tool install',
    installsOutside: 'tool install',
    fetches: 'tool run',
    wraps: { after: 'run', inert: '-m --module' },
    acts: { publish: 'publish' },
  },
  uvx: { ...python, fetches: '...' },
  'poetry pipenv pdm': { ...python, installs: 'add', wraps: { after: 'run' }, acts: { publish: 'publish' } },
  'hatch flit rye maturin pixi pip-compile': { ...python, acts: { publish: 'publish|upload' } },
  'twine anaconda': { ...python, hostOptions: '--repository-url', acts: { publish: 'upload' } },
  'setup.py': { acts: { publish: '... upload|register' } },
  'conda mamba micromamba': { valued: '-n -p --name --prefix', registry: [condaChannel], wraps: { after: 'run' } },

  go: {
    valued: '-C -o -run -tags -ldflags',
    installs: 'install',
    installsOutside: 'install',
    reach: runsPackage(goModule),
    registry: [goProxy],
    builds,
  },
  goreleaser: { ordinary: '--snapshot, --skip=*publish*|--skip-publish', acts: { publish: 'release|publish, $' } },
  cargo: {
    valued: '--version --registry -p --package --features --path --token',
    installs: 'install|add',
    installsOutside: 'install|binstall',
    registry: [cargoIndex],
    acts: {
      publish: 'publish, release -x|--execute, workspaces publish',
      'delete-remote': 'yank',
      'change-access': 'owner -a|--add|-r|--remove',
    },
    writes: { '~/.cargo/credentials.toml': 'login|logout' },
    builds,
  },
  gem: {
    valued: '--version -v',
    hostOptions: '--host',
    installs: 'install|i',
    installsOutside: 'install|i',
    fetches: 'exec',
    registry: [gemSource],
    acts: { publish: 'push', 'delete-remote': 'yank', 'change-access': 'owner -a|--add|-r|--remove' },
  },
  bundle: { registry: [bundleMirror], wraps: { after: 'exec' }, builds },
  composer: {
    secrets: { '~/.composer/auth.json': 'config -g|--global -l|--list, config *oauth*|*token*|http-basic* $' },
    registry: [composerRepository],
    installsOutside: 'global require',
    tasks: 'run|run-script',
    builds,
  },
  'dotnet nuget': {
    registry: [nugetSource],
    installsOutside: 'tool install -g|--global',
    fetches: 'tool exec',
    acts: {
      publish: 'nuget push, push, publish -p:ContainerRegistry=*',
      'delete-remote': 'nuget delete, delete',
      'delete-data': 'ef database drop, ef database update 0 --connection',
      'read-secrets': 'user-secrets list',
    },
    builds,
  },
  'dnx jbang pkgx': { fetches: '...' },
  'mvn mvnw': {
    valued: '-pl -f -P -s',
    acts: { publish: '... deploy|deploy:*|release:perform|jib:build|nexus-staging:release' },
    builds,
  },
  'gradle gradlew sbt': {
    valued: '--tests -x -p',
    ordinary: '... *Local|*publishM2',
    acts: { publish: '... publish*|*:publish*|uploadArchives|*ReleaseSonatype*|jib' },
    builds,
  },
  'mix rebar3': {
    acts: { publish: 'hex.publish, hex publish', 'delete-remote': 'hex.retire', 'delete-data': 'ecto.drop' },
    builds,
  },
  'dart flutter': { installsOutside: 'pub global activate', acts: { publish: 'pub publish' }, builds },
  pod: { acts: { publish: 'trunk|repo push', 'delete-remote': 'trunk delete|deprecate' }, builds },
  'cabal stack luarocks conan': { acts: { publish: 'upload' }, builds },
  swift: { acts: { publish: 'package-registry publish' }, builds },
};
