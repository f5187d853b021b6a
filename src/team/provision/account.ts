import { readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { statOf } from '../../files/read.ts';
import { excluding } from '../../install/consent.ts';
import { installCandidates } from '../../install/pipeline.ts';
import type { Candidate } from '../../install/plan/candidate.ts';
import { agentsForNewSkill } from '../../install/plan/targets.ts';
import { hearFromTeam } from '../../install/team-news.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { limitsOf } from '../../policy/policy.ts';
import { accountScope } from '../../project/account-scope.ts';
import { expectedFingerprint } from '../../project/installed-files.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import { globalScope } from '../../project/scope.ts';
import { rehash } from '../../project/status.ts';
import { connect, transfer } from '../../protocol/connect.ts';
import type { Context } from '../../settings/context.ts';
import { computedHashOf } from '../../sources/computed-hash.ts';
import { readAccountSet } from '../account/read-set.ts';
import { warnOfNamesakes } from './namesakes.ts';
import type { Provisioned, ProvisionOptions } from './terms.ts';

/**
 * Makes this machine's account folder hold the user's account skills, vetted, and links them into the agents' folders.
 * The result is the same in every working folder: what a project's skill shadows is settled as skills load.
 * If one is refused or anything fails, the old set stays.
 */
export async function provisionAccount(
  context: Context,
  options: ProvisionOptions,
  lock: Lock,
): Promise<Provisioned[]> {
  const scope = accountScope(context);
  const api = connect(context, transfer);
  const agents = await agentsForNewSkill(context, scope, options.agents);
  await hearFromTeam(context);
  const policy = await loadPolicy(context);

  context.progress('Fetching your skills');
  const skills = await readAccountSet(await api.exportAccountSkills(), { ...options, limits: limitsOf(policy) });
  const folders = new Placements(context, globalScope(context)).foldersOf(agents);
  const wantedLinks = (name: string) => folders.map((folder) => join(folder, name));

  const linksOf = new Map<string, string[]>();
  const candidates = skills.map(({ name, version, bundle }): Candidate => {
    const origin = { source: `account:${name}`, sourceType: 'account', version: String(version) };
    return {
      name,
      skill: { name, bundle, origin, computedHash: computedHashOf(bundle.files) },
      restoring: lock.skills.get(name)?.digest === bundle.digest,
      retargeting: true,
      targets(current) {
        const links = wantedLinks(name).filter((path) => mayLink(path, join(scope.sharedFolder, name), current));
        linksOf.set(name, links);
        return { agents, mode: 'symlink', links };
      },
    };
  });
  const outcomes = await installCandidates(context, {
    ...options,
    scope,
    policy,
    lock,
    candidates,
    discard: true,
    removals: (current) => [...current.skills.keys()].filter((name) => !skills.some((skill) => skill.name === name)),
    without: excluding,
  });

  for (const folder of new Set(outcomes.flatMap(({ backups = [] }) => backups.map((backup) => dirname(backup)))))
    context.warn(`what was replaced or removed, with any edits, is kept in ${folder}`);
  if (!options.dryRun) await warnOfNamesakes(context, [...linksOf.keys()], agents);
  return outcomes.map((outcome) => {
    const links = linksOf.get(outcome.name);
    if (!links) return { ...outcome, links: [], taken: [] };
    const taken = wantedLinks(outcome.name).filter((path) => !links.includes(path));
    return { ...outcome, links, taken };
  });
}

/** Whether a link to an account skill may stand at a path. Even an identical copy there is someone's own. */
function mayLink(path: string, copy: string, earlier: LockEntry | undefined): boolean {
  const stats = statOf(path);
  if (!stats) return true;
  if (stats.isSymbolicLink()) return resolve(dirname(path), readlinkSync(path)) === copy;
  // On a disk without links, a copy was put in the link's place.
  const wasMade = isPinned(earlier) && earlier.links?.includes(path);
  return Boolean(wasMade && stats.isDirectory() && rehash(path) === expectedFingerprint(earlier));
}
