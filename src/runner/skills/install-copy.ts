import { hasCode, SkillmoatError } from '../../error.ts';
import { installCandidates } from '../../install/pipeline.ts';
import { installedBundle } from '../../install/plan/locked-bundles.ts';
import { chooseTargets } from '../../install/plan/targets.ts';
import type { Review } from '../../install/review.ts';
import { settledLock } from '../../install/transaction/transaction.ts';
import type { Policy } from '../../policy/policy.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Provenance, SkillChange } from '../../protocol/link/skills.ts';
import type { Context } from '../../settings/context.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { executablesOf } from '../../skill/digest.ts';
import { provenanceName } from '../../skill/paths.ts';
import type { SourcedSkill } from '../../sources/source.ts';

/** A previewed skill, and how far its findings were approved. */
export interface ApprovedSkill {
  skill: SourcedSkill;
  accept?: boolean;
  force?: boolean;
}

interface InstalledCopy {
  change: SkillChange;
  /** Each folder that now holds the skill. */
  folders: string[];
  /** Absent if nothing changed. */
  review?: Review;
}

/** Installs a plain copy for one agent, with its provenance file, the way that `add` does. */
export async function installCopy(
  context: Context,
  { scope, policy, agent }: { scope: Scope; policy: Policy; agent: string },
  { skill, accept, force }: ApprovedSkill,
): Promise<InstalledCopy> {
  const { bundle, origin } = skill;
  const lock = await settledLock(context, scope);
  const name = installedName(lock, skill);
  const earlier = lock.skills.get(name);
  const targets = (await chooseTargets(context, scope, { agents: [agent], copy: earlier?.mode !== 'symlink' }))(name);
  const folders = new Placements(context, scope).of(name, targets(earlier)).map(({ path }) => path);
  const changeOf = (action: SkillChange['action']) =>
    ({ action, name, commit: origin.commit!, digest: bundle.digest, pullRequest: null }) satisfies SkillChange;

  if (isPinned(earlier) && earlier.digest === bundle.digest && earlier.agents.includes(agent)) {
    const copies = await Promise.all(folders.map((folder) => installedBundle(folder, earlier)));
    const modes = String(executablesOf(bundle.files));
    if (copies.every((copy) => copy && String(executablesOf(copy.files)) === modes))
      return { change: changeOf('unchanged'), folders };
  }

  let review: Review | undefined;
  const candidates = [{ name, skill, targets, skipLinks: true, extraFiles: [provenanceFile(skill)] }];
  const onReview = ([first]: Review[]) => void (review = first);
  const [outcome] = await installCandidates(context, {
    scope,
    policy,
    lock,
    candidates,
    yes: true,
    accept,
    force,
    onReview,
  }).catch((error: unknown) => Promise.reject(forThePage(error, review)));
  return { change: changeOf(outcome!.status === 'updated' ? 'updated' : 'installed'), folders, review };
}

/** A skill that was added with `--as` is updated under that name. */
function installedName({ skills }: Lock, { name, origin }: SourcedSkill): string {
  const isRenamed = ({ originalName, source }: LockEntry) => originalName === name && source === origin.source;
  if (skills.get(name)?.source === origin.source) return name;
  return [...skills].find(([, entry]) => isRenamed(entry))?.[0] ?? name;
}

/** The same refusal with no word of flags, and with the approval that would do. */
export function forThePage(error: unknown, review?: Review): unknown {
  if (hasCode(error, 'local_work'))
    return new SkillmoatError(error.code, error.message, { hint: "that is someone's own work; remove it there first" });
  if (!hasCode(error, 'not_approved') || !review) return error;
  const { need, reasons } = review;
  const refusal = new SkillmoatError(error.code, error.message, { kind: 'refused', hint: `install it with "${need}"` });
  return Object.assign(refusal, { details: { need, reasons } });
}

export function removal(name: string): SkillChange {
  return { action: 'removed', name, commit: null, digest: null, pullRequest: null };
}

function provenanceFile({ name, bundle, origin }: SourcedSkill): SkillFile {
  const provenance: Provenance = {
    source: origin.source,
    ref: origin.ref,
    skill: name,
    commit: origin.commit!,
    digest: bundle.digest,
    installedAt: new Date().toISOString(),
  };
  const text = `${JSON.stringify({ version: 1, ...provenance }, null, 2)}\n`;
  return { path: provenanceName, bytes: Buffer.from(text), executable: false };
}
