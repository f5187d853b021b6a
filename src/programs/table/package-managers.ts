import type { Family } from '../program.ts';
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

const node = { valued: '--registry --prefix', registry: [nodeRegistry] };
const python = {
  asModule: true as const,
  valued:
    '-r -e -c -i -p --requirement --from --with --with-requirements --with-editable --python --project --directory --extra --group --package --env-file --index --index-url --default-index --extra-index-url',
  registry: [indexOption, indexSetting],
};

export const packageManagers: Family = {
  'npm pnpm yarn': { ...node, installs: 'install|i|add', fetches: 'exec|dlx', acts: { publish: 'publish' } },
  bun: { ...node, installs: 'install|i|add', runs: runtimeRun },
  deno: { runs: runtimeRun },
  'npx pnpx bunx': { ...node, fetches: '...' },
  'pip pipx': { ...python, installs: 'install' },
  uv: { ...python, installs: 'add, pip|tool install', wraps: { after: 'run', inert: '-m --module' } },
  uvx: { ...python, fetches: '...' },
  'poetry pipenv': { ...python, installs: 'add', wraps: { after: 'run' } },
  'pdm pip-compile twine': python,
  'conda mamba micromamba': { valued: '-n -p --name --prefix', registry: [condaChannel], wraps: { after: 'run' } },
  go: { installs: 'install', registry: [/^env -w .*GOPROXY=/] },
  cargo: { valued: '--version --registry', installs: 'install|add', registry: [/(?:^| )--(?:index|registry)[= ]/] },
  gem: { valued: '--version', installs: 'install|i', registry: [gemSource] },
  bundle: { registry: [/^config .*mirror\.\S+ /], wraps: { after: 'exec' } },
  composer: { registry: [/^config .*\brepo(?:s|sitories)?\.\S+ (?:composer )?/] },
  'dotnet nuget': { registry: [nugetSource] },
};
