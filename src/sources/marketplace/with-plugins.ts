import { hasCode, messageOf, SkillmoatError } from '../../error.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import type { Policy } from '../../policy/policy.ts';
import type { Context } from '../../settings/context.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { childPath, isWithin, type Tree } from '../../skill/tree/tree.ts';
import { entryAt } from '../../skill/tree/walk.ts';
import { groupBy } from '../../text/order.ts';
import { count, listSome } from '../../text/wording.ts';
import { readJsonIn } from '../conventions.ts';
import { inParallel } from '../in-batches.ts';
import { matchOffers } from '../match-offers.ts';
import { assertHostApproved } from '../other-hosts.ts';
import { assertSourceAllowed } from '../source-policy.ts';
import type { Offer, OpenSource, Origin, PluginListing } from '../source.ts';
import { marketplacePath, relativePlugins, remotePlugins, type PluginSource, type RemotePlugin } from './plugins.ts';
import { submodulesOf } from './submodules-as-plugins.ts';
import { offersOfPlugin, pluginOffers } from './whole-plugin.ts';

export interface MarketplaceOptions {
  /** The marketplace's folder in the source. */
  subpath?: string;
  /** Whether the source is on this machine. */
  local: boolean;
  open: (source: PluginSource) => Promise<OpenSource>;
}

/** After the source's own skills in the usual folders and its own plugins. */
const remoteRank = 150;

/**
 * Adds the skills of plugins that a source's marketplace.json keeps elsewhere. Each is locked to the place that holds
 * it. A plugin is fetched only when it is named, alone or in a path, and the source has no such skill of its own;
 * or when it is all that the source offers.
 */
export function withPlugins(context: Context, own: OpenSource, options: MarketplaceOptions): OpenSource {
  const { tree } = own;
  if (!tree) return own;
  const homes = new Map<Offer, { source: OpenSource; offer: Offer; marketplace?: PluginListing }>();
  const fetched = new Map<RemotePlugin, Offer[]>();
  let plugins: Promise<RemotePlugin[]> | undefined;
  const listed = () =>
    (plugins ??= readPlugins(context, tree, options).then(async (remote) => [
      ...remote,
      ...(await submodulesOf(context, own, options.subpath)),
    ]));

  async function offersOf(plugin: RemotePlugin, policy: Policy, root: string, whole = false): Promise<Offer[]> {
    const { name, source: place, skills } = plugin;
    if (typeof place === 'string') throw new SkillmoatError('unsupported_source', place);
    assertSourceAllowed(policy, place, root);
    if (place.kind === 'npm' && place.registry) assertSourceAllowed(policy, { kind: 'web', url: place.registry }, root);
    if (plugin.holder && place.kind === 'git')
      await assertHostApproved(context, plugin.holder, place.url, `the submodule ${name}`);
    context.progress(`Fetching the plugin ${name}`);
    const source = await options.open(place);
    const marketplace = place.kind === 'git' ? listingOf(name, own.origin, options.subpath) : undefined;
    const base = (place.kind === 'git' && place.subpath) || '';
    return (await (whole ? offersOfPlugin(source, name, base) : source.discover())).map((offer) => {
      const inside = offer.path.slice(base ? base.length + 1 : 0);
      const deep = skills.some((folder) => isWithin(folder, inside)) ? false : offer.deep;
      const rank = Math.max(offer.rank, remoteRank);
      const shown = { ...offer, path: inside ? `${name}/${inside}` : name, rank, deep, plugin: name };
      homes.set(shown, { source, offer: { ...offer, plugin: name }, marketplace });
      return shown;
    });
  }

  async function fetchPlugins(wanted: RemotePlugin[], isNamed = true): Promise<void> {
    const fresh = wanted.filter((plugin) => !fetched.has(plugin));
    if (fresh.length === 0) return;
    const root = findProjectRoot(context);
    const policy = await loadPolicy(context, root);
    const empty: string[] = [];
    const fetchPlugin = async (plugin: RemotePlugin) => {
      fetched.set(plugin, []);
      try {
        fetched.set(plugin, await offersOf(plugin, policy, root));
        if (fetched.get(plugin)!.length === 0) empty.push(plugin.name);
      } catch (error) {
        if (isNamed && plugin.holder && error instanceof SkillmoatError && error.kind === 'refused') throw error;
        if (hasCode(error, 'corrupt_repository', 'git_missing') || !(error instanceof SkillmoatError)) throw error;
        context.warn(`the ${plugin.holder ? 'submodule' : 'plugin'} ${plugin.name} is left out: ${messageOf(error)}`);
      }
    };
    // Plugins of one repository share its mirror, so they take turns.
    const byPlace = groupBy(fresh, (plugin) =>
      typeof plugin.source !== 'string' && plugin.source.kind === 'git' ? plugin.source.url : plugin,
    );
    await inParallel([...byPlace.values()], (group) => inParallel(group, fetchPlugin, 1), 8);
    if (empty.length > 0)
      context.warn(`${count(empty.length, 'plugin has', 'plugins have')} no skills: ${listSome(empty.sort())}`);
  }

  return {
    ...own,
    async discover(names = []) {
      const ownOffers = await own.discover(names);
      const missing = names.filter((name) => name !== '*' && matchOffers(ownOffers, name).length === 0);
      if (missing.length > 0) {
        const isNamed = ({ name }: RemotePlugin) => missing.some((word) => word.split('/').includes(name));
        const all = await listed();
        await fetchPlugins(all.length === 1 && ownOffers.length === 0 ? all : all.filter(isNamed));
      }
      // A submodule among the skills is one of them, unlike a plugin that a marketplace merely lists.
      if (
        names.length === 0 ||
        names.includes('*') ||
        missing.some((word) => matchOffers([...fetched.values()].flat(), word).length === 0)
      )
        await fetchPlugins(
          (await listed()).filter(({ isSkill }) => isSkill),
          false,
        );
      return [...ownOffers, ...[...fetched.values()].flat()];
    },
    async plugin(name) {
      const remote = (await listed()).find((plugin) => plugin.name === name);
      if (!remote) return pluginOffers(own, name, options.subpath);
      const root = findProjectRoot(context);
      return offersOf(remote, await loadPolicy(context, root), root, true);
    },
    remotePlugins: async () =>
      (await listed()).flatMap((plugin) => {
        const { name, description } = plugin;
        return fetched.has(plugin) || plugin.holder
          ? []
          : { name, description, path: `${name}/`, rank: remoteRank, remote: true };
      }),
    async announce(offers, reading) {
      for (const [source, group] of groupBy(offers, (offer) => homes.get(offer)?.source ?? own))
        await source.announce?.(
          group.map((offer) => homes.get(offer)?.offer ?? offer),
          reading,
        );
    },
    async read(shown, reading) {
      const { source, offer, marketplace } = homes.get(shown) ?? { source: own, offer: shown };
      const skill = await source.read(offer, reading);
      return marketplace ? { ...skill, origin: { ...skill.origin, marketplace } } : skill;
    },
  };
}

function listingOf(plugin: string, origin: Origin | undefined, path: string | undefined): PluginListing | undefined {
  return (
    origin && {
      plugin,
      source: origin.source,
      sourceType: origin.sourceType,
      ...(origin.ref && { ref: origin.ref }),
      ...(path && { path }),
    }
  );
}

/** The remote plugins. One whose relative path leads nowhere, as when only the JSON file was fetched, is warned of. */
async function readPlugins(
  context: Context,
  tree: Tree,
  { subpath = '', local }: MarketplaceOptions,
): Promise<RemotePlugin[]> {
  const marketplace = await readJsonIn(tree, childPath(subpath, marketplacePath), () => {});
  for (const { name, folders } of relativePlugins(marketplace)) {
    const found = await inParallel(folders, (folder) => entryAt(tree, childPath(subpath, folder)), 1);
    if (!found.some(Boolean)) context.warn(`the plugin ${name} is left out: the source has no folder ${folders[0]}`);
  }
  return remotePlugins(context, marketplace, local);
}
