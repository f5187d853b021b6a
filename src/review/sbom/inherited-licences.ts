import { SkillmoatError } from '../../error.ts';
import { wantedOf } from '../../install/plan/locked-bundles.ts';
import type { LockEntry, PinnedEntry } from '../../project/lock-entry.ts';
import { connect } from '../../protocol/connect.ts';
import type { LicenceFile } from '../../protocol/licence-files.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { statedLicence } from '../../skill/licence.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { asResult, fetchLocked, type LockedOptions } from '../../sources/fetch-locked.ts';
import { withSources } from '../../sources/session.ts';
import { licenceFromAbove } from '../../trust/licence-facts.ts';

/** For each pinned skill that states no licence, that of the nearest licence file above it in the version that is pinned. */
export async function inheritedLicences(
  context: Context,
  options: LockedOptions,
  pinned: readonly [string, PinnedEntry][],
  bundles: ReadonlyMap<string, Bundle | undefined>,
): Promise<Map<string, string | undefined>> {
  const silent = pinned.filter(([name, { skillPath = '' }]) => {
    const bundle = bundles.get(name);
    return bundle && parentPath(skillPath) !== '' && !statedLicence(bundle);
  });
  const licences = new Map<string, string | undefined>();
  if (silent.length === 0) return licences;
  await withSources(context, async (session) => {
    const wanted = silent.map(([name, entry]) => ({ ...wantedOf(name, entry, 'pinned'), adaptation: undefined }));
    for (const [at, skill] of (await fetchLocked(session, wanted, options)).entries()) {
      const [name] = silent[at]!;
      const found = skill instanceof SkillmoatError ? skill : await licenceFromAbove(skill).catch(asResult);
      if (found instanceof SkillmoatError) context.warn(`no licence is listed for ${name}: ${found.message}`);
      else licences.set(name, found);
    }
  });
  return licences;
}

/** The licence files that the team keeps beside the version of a copy that a lock pins. */
export async function teamLicenceFiles(
  context: Context,
  name: string,
  entry: LockEntry | undefined,
): Promise<LicenceFile[] | undefined> {
  if (entry?.sourceType !== 'team' || !entry.copiedFrom) return undefined;
  try {
    const request = { params: { name: entry.originalName ?? name }, query: { version: Number(entry.version) } };
    const page = await connect(context, { timeoutMs: 10_000 }).getSkill(request);
    // The lock names no server, and another team's skill of that name has other terms.
    return page.digest === (entry.sourceDigest ?? entry.digest) ? page.licenceFiles : undefined;
  } catch (error) {
    context.warn(`no licence text is listed for ${name}: ${asResult(error).message}`);
    return undefined;
  }
}
