import { hasCode } from '../error.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import type { Policy } from '../policy/policy.ts';
import { isFolder } from '../project/status.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { innerSkillsAt } from './inner-skills.ts';
import { licenceAtLoad } from './licence-facts.ts';
import type { Obstacle } from './obstacles.ts';
import { readRevocations } from './revocations.ts';

/** What policy and revocations hold against the skill in a folder, which is what the guard would refuse it for. */
export type RefusalFinder = (path: string, name: string) => Promise<Obstacle[]>;

/** `undefined` where there is neither policy nor a revocation, which spares `list` the loading of the rest. */
export async function refusalFinder(context: Context): Promise<RefusalFinder | undefined> {
  return finderUnder(context, await loadPolicy(context, findProjectRoot(context)), false);
}

/** The same for revocations alone. With `global`, no project is read. */
export function revocationFinder(context: Context, global: boolean): Promise<RefusalFinder | undefined> {
  return finderUnder(context, [], global);
}

async function finderUnder(context: Context, policy: Policy, global: boolean): Promise<RefusalFinder | undefined> {
  const revoked = readRevocations(context);
  if (policy.length === 0 && revoked.size === 0) return undefined;
  const [{ Pins }, { integrityOf }, { obstaclesTo }, { provenanceFacts }, { scanOwnFiles }] = await Promise.all([
    import('./pins.ts'),
    import('./integrity.ts'),
    import('./obstacles.ts'),
    import('./provenance.ts'),
    import('./scan-folder.ts'),
  ]);
  const pins = new Pins(context, global);
  const judgesFiles = policy.some((layer) => layer.forbiddenCapabilities ?? layer.limits ?? layer.deniedSkills);

  return async (path, name) => {
    const known = pins.identify(path, name);
    const { digest, wholePlugin, signer } = known.pin?.entry ?? {};
    const isKnownByLock = digest !== undefined && !wholePlugin && !signer;
    const mustScan = (judgesFiles || (revoked.size > 0 && !isKnownByLock)) && isFolder(path);
    const scan = mustScan
      ? await scanOwnFiles(context, known.folder, integrityOf(context, known)).catch(unlessUnreadable)
      : undefined;
    const stated = {
      licence: await licenceAtLoad(policy, known.folder),
      innerSkills: await innerSkillsAt(policy, known.folder),
    };
    const facts = { ...provenanceFacts(context, policy, known), ...scan, ...stated, grant: known.pin?.entry.grant };
    return obstaclesTo(facts, policy, revoked).filter(({ flag }) => !flag);
  };
}

/** No agent can load what cannot be read. */
function unlessUnreadable(error: unknown): undefined {
  if (!hasCode(error, 'EACCES', 'ENOENT', 'ELOOP')) throw error;
}
