import { SkillmoatError } from '../../error.ts';
import { withoutCredentials } from '../../net/address-names.ts';
import { childPath } from '../../skill/tree/tree.ts';
import { readJsonIn } from '../conventions.ts';
import type { LockedOptions } from '../fetch-locked.ts';
import { sourceOf } from '../kinds/registry.ts';
import { isOnThisMachine, openSource } from '../open-source.ts';
import type { Session } from '../session.ts';
import { assertSourceAllowed } from '../source-policy.ts';
import type { Origin, PluginListing } from '../source.ts';
import { marketplacePath, remotePlugins, type RemotePlugin } from './plugins.ts';
import { submodulesOf } from './submodules-as-plugins.ts';

/**
 * Makes a function that tells the commit, tag or branch at which a locked skill's marketplace now lists its plugin.
 * Each marketplace is read once. A plugin is never followed into another repository: that throws `skill_gone`.
 */
export function listedRefs(
  session: Session,
  { root, policy }: LockedOptions,
): (origin: Origin, listing: PluginListing) => Promise<string | undefined> {
  const read = new Map<string, Promise<RemotePlugin[]>>();
  const pluginsOf = async ({ source, sourceType, ref, path = '' }: PluginListing) => {
    const place = sourceOf({ source, sourceType, ref }, root);
    assertSourceAllowed(policy, place, root);
    const opened = await openSource(session, place);
    const { tree } = opened;
    const marketplace = tree ? await readJsonIn(tree, childPath(path, marketplacePath), session.context.warn) : {};
    const submodules = await submodulesOf(session.context, opened, path);
    return [...remotePlugins(session.context, marketplace, isOnThisMachine(place)), ...submodules];
  };

  return async (origin, listing) => {
    const key = JSON.stringify({ ...listing, plugin: undefined });
    const plugins = await (read.get(key) ?? read.set(key, pluginsOf(listing)).get(key)!);
    const now = plugins.find(({ name }) => name === listing.plugin)?.source;
    if (
      typeof now === 'object' &&
      now.kind === 'git' &&
      (now.repository ?? withoutCredentials(now.url)) === origin.source
    )
      return now.ref;
    throw new SkillmoatError(
      'skill_gone',
      `${listing.source} no longer lists the plugin ${listing.plugin} in ${origin.source}`,
    );
  };
}
