import { isDynamic } from '../shell/word.ts';

/** Environment variables that choose a package manager's registry. */
export const registryVariable =
  /^(npm_config_(@[\w-]+:)?registry|yarn_(npm_)?registry(_server)?|(bun_config|corepack_npm)_registry|(pip|uv)_(extra_)?index_url|pip_find_links|uv_(default_)?index|goproxy|cargo_registries_\w+_index|conda_channel_alias|homebrew_(bottle|artifact)_domain|bundle_mirror__\w+)$/i;

const python = /^(pip[\d.]*|pipx|pipenv|uvx?|pdm|poetry|pip-compile)$/;
const node = /^(p?np[mx]|yarn|bunx?)$/;

/** For each family of programs, what comes just before the registry on its command line. */
const switches: [program: RegExp, before: RegExp][] = [
  [node, /(?:^| )(?:--(?:@[\w.-]+:)?registry[= ]|set (?:-\S+ )*(?:\S+[:.])?(?:registry|npmRegistryServer)[= ])/],
  [python, /(?:^| )(?:(?:-i|--(?:extra-)?index-url|--(?:default-)?index|--find-links)[= ]|\w\.(?:extra-)?index-url )/],
  [python, /^(?:source add (?:-\S+ )*\S+ |config .*\b(?:(?:extra-)?index-url|pypi\.url|repositories\.\S+) )/],
  [/^go$/, /^env -w .*GOPROXY=/],
  [/^cargo$/, /(?:^| )--(?:index|registry)[= ]/],
  [/^gem$/, /(?:^sources (?:.* )?(?:-a|--add)|(?:^| )--source)[= ]/],
  [/^bundle$/, /^config .*mirror\.\S+ /],
  [/^(conda|mamba|micromamba)$/, /^config .*--(?:add|prepend|append|set) (?:channels|default_channels|channel_alias) /],
  [/^composer$/, /^config .*\brepo(?:s|sitories)?\.\S+ (?:composer )?/],
  [
    /^(dotnet|nuget)$/i,
    /^(?:nuget (?:add|update) source |sources? add .*-source |(?:add|restore|tool|install) .*-(?:-add-|-)?source (?=http))/i,
  ],
];

/** The registry that a package manager's arguments switch to or install from. */
export function registryChangeBy(program: string, args: readonly string[]): string | undefined {
  for (const [programs, before] of switches) {
    if (!programs.test(program)) continue;
    const line = args.join(' ').slice(0, 4096);
    const match = before.exec(line);
    const registry = match && /^\S+/.exec(line.slice(match.index + match[0].length))?.[0];
    // After `-i`, only an address counts: other tools behind `uv run` have that option too.
    if (
      registry &&
      (!/-i |links/.test(match[0]) || /:\/\//.test(registry) || (program !== 'uv' && isDynamic(registry)))
    )
      return registry;
  }
  return undefined;
}
