import { isDynamic } from './shell/word.ts';
import { programNamed } from './table.ts';

/** Environment variables that choose a package manager's registry. */
export const registryVariable =
  /^(npm_config_(@[\w-]+:)?registry|yarn_(npm_)?registry(_server)?|(bun_config|corepack_npm)_registry|(pip|uv)_(extra_)?index_url|pip_find_links|uv_(default_)?index|goproxy|cargo_registries_\w+_index|conda_channel_alias|homebrew_(bottle|artifact)_domain|bundle_mirror__\w+)$/i;

/** The registry that a package manager's arguments switch to or install from. */
export function registryChangeBy(program: string, args: readonly string[]): string | undefined {
  for (const before of programNamed(program)?.registry ?? []) {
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

/** What the package managers use anyway. */
export const defaultRegistries =
  'registry.npmjs.org registry.yarnpkg.com pypi.org proxy.golang.org index.crates.io rubygems.org api.nuget.org repo.packagist.org';
/** Where only a library's own maker can publish. */
const makersIndexes = `download.pytorch.org pypi.nvidia.com pypi.ngc.nvidia.com developer.download.nvidia.com nvidia.github.io repo.radeon.com
  data.pyg.org download.docker.com apt.releases.hashicorp.com packages.microsoft.com packages.cloud.google.com dl.google.com
  cli.github.com pkgs.k8s.io apt.postgresql.org`;
const makersHosts = new Set(makersIndexes.split(/\s+/));
const officialHosts = new Set([...defaultRegistries.split(' '), ...makersHosts]);

export function isMakersIndex(host: string): boolean {
  return makersHosts.has(host);
}

/** Whether an address is a default registry or a maker's own index, over HTTPS. */
export function isOfficialRegistry(address: string): boolean {
  return officialHosts.has(/^(?:sparse\+)?https:\/\/([\w.]+?)[.,;)]*(?:\/|$)/.exec(address)?.[1] ?? '');
}
