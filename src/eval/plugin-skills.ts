import { scannedGrant } from '../grant/grant.ts';
import { nothingAtHand } from '../install/needs/at-hand.ts';
import { gather } from '../install/needs/gather.ts';
import type { ReviewedSkill } from '../install/review.ts';
import { applyPolicy } from '../policy/apply-policy.ts';
import type { Bundle } from '../skill/bundle.ts';
import { memoryTree } from '../skill/tree/memory-tree.ts';
import { cachedReport } from '../sources/report-cache.ts';
import { withSources } from '../sources/session.ts';
import type { Offer } from '../sources/source.ts';
import { treeSource } from '../sources/tree-source.ts';
import type { Lab } from './lab.ts';

export interface PluginSkill extends Pick<Offer, 'name' | 'path'> {
  /** The skill, and then those of the plugin that it needs. */
  take(): Promise<[ReviewedSkill, ...ReviewedSkill[]]>;
}

/** The skills of an approved plugin, each as an agent without plugins would get it: with the plugin's files that it needs. */
export async function skillsOfPlugin(lab: Lab, plugin: Bundle, accepted: boolean): Promise<PluginSkill[]> {
  const { context, policy, project: root } = lab;
  const origin = { source: 'the plugin', sourceType: 'plugin' };
  const source = treeSource(memoryTree(plugin.files), { origin, rootName: 'plugin' });
  const take = async (offer: Offer) => {
    const chosen = [{ name: offer.name, skill: await source.read(offer) }];
    const members = await withSources(context, (session) =>
      gather(session, chosen, { atHand: nothingAtHand, root, policy }),
    );
    const reviewed: ReviewedSkill[] = [];
    for (const {
      name,
      skill: { bundle, needs },
    } of members) {
      const report = applyPolicy(await cachedReport(context, bundle), policy);
      reviewed.push({ name, bundle, needs, report, grant: scannedGrant(report), accepted });
    }
    return reviewed as [ReviewedSkill, ...ReviewedSkill[]];
  };
  return (await source.discover()).map((offer) => ({ name: offer.name, path: offer.path, take: () => take(offer) }));
}
