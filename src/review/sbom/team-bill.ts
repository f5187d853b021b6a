import { hearFromTeam } from '../../install/team-news.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { allPages } from '../../protocol/all-pages.ts';
import { connect } from '../../protocol/connect.ts';
import type { Context } from '../../settings/context.ts';
import { currentServer } from '../../settings/team-credentials.ts';
import { keepContent } from '../../sources/content-cache.ts';
import { inBatches } from '../../sources/in-batches.ts';
import { openTeam } from '../../sources/kinds/team/open-team.ts';
import { cachedReport } from '../../sources/report-cache.ts';
import { checkSignatures } from '../../trust/signatures.ts';
import type { Bill, BilledSkill } from './bill.ts';

const atOnce = 4;

/** The current version of each skill in the team's directory, each fetched and checked as `add` would. */
export async function teamBill(context: Context): Promise<Bill> {
  await hearFromTeam(context);
  const [api, policy] = [connect(context), await loadPolicy(context)];
  const listings = await allPages((query) => api.searchSkills({ query }));
  const billed = async ({ name, version }: (typeof listings)[number]): Promise<BilledSkill> => {
    const source = await openTeam(context, name, String(version));
    const skill = await source.read((await source.discover())[0]!);
    const { bundle, origin } = skill;
    keepContent(context, bundle);
    const { check: signature, signer } = await checkSignatures(context, { policy, root: context.cwd }, skill);
    const report = await cachedReport(context, bundle);
    const { upstream, licenceFiles } = await api.getSkill({ params: { name }, query: { version } });
    return {
      name,
      status: 'approved',
      entry: { ...origin, signer, needs: skill.listedNeeds },
      bundle,
      report,
      signature,
      upstream,
      licenceFiles,
    };
  };
  return { kind: 'team', name: currentServer(context).url, skills: await inBatches(listings, billed, atOnce) };
}
