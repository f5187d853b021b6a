import { SkillmoatError, usageError } from '../../error.ts';
import { limitsOf } from '../../policy/policy.ts';
import { fingerprintOf, hashInstalled } from '../../project/installed-files.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import { isPeerCopy } from '../../project/peer-copy.ts';
import { Placements } from '../../project/placements.ts';
import { rehash } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import { compareFiles } from '../../skill/digest.ts';
import { assertWithinLimits } from '../../skill/limits.ts';
import { isLitter } from '../../skill/paths.ts';
import { adaptationOf, patchOf } from '../../sources/adapt/adaptation.ts';
import { patchedOrThrow, readPatch, withEdits } from '../../sources/adapt/patch.ts';
import { keepContent } from '../../sources/content-cache.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { findSecrets } from '../../text/find-secrets.ts';
import type { Consent } from '../consent.ts';
import { editedCopy } from '../patches/edited-copy.ts';
import { editedFiles } from '../patches/edited-files.ts';
import { patchFileOf } from '../patches/patch-files.ts';
import { peerBase } from '../patches/peer-base.ts';
import { pinnedFiles, unpatched } from '../patches/unpatched.ts';
import { describeEntry, installCandidates, type Outcome } from '../pipeline.ts';
import { copyOf, type Candidate } from '../plan/candidate.ts';
import { chooseTargets } from '../plan/targets.ts';
import { selectLocked, type Selected } from './locked-selection.ts';

export interface PatchOptions extends Consent {
  skill: string;
  /** By default the project's skill of that name, or else the user's. */
  global?: boolean;
  /** Go back to the source's files. The patch goes to a backup. */
  drop?: boolean;
  /** Take the patch file as it now reads, and not the installed copy. */
  apply?: boolean;
}

/**
 * Records how a skill's copy differs from its source as a patch file, then scans, approves and pins the result.
 *
 * @example const { patch: file } = await patch(context, { skill: 'pdf', yes: true });
 */
export async function patch(context: Context, options: PatchOptions): Promise<Outcome> {
  const { drop, apply, global } = options;
  if (drop && apply) throw usageError('--drop removes a patch and --apply takes it; pass only one');
  const [selected] = (await selectLocked(context, { skills: [options.skill], global })) as [Selected];
  const { scope, policy } = selected;
  const [name, entry] = selected.entries[0]!;
  const locked = patchOf(entry);
  if (drop && !locked) throw new SkillmoatError('not_patched', `${name} has no patch`);
  const readsCopy = !drop && !apply;
  const folder =
    readsCopy || !isPinned(entry) ? await editedCopy(context, new Placements(context, scope), name, entry) : undefined;
  if (readsCopy && !folder)
    return { ...describeEntry(scope, name, entry), status: 'unchanged', reason: 'its copy has no edit to record' };

  const base = await baseOf(context, selected, name, entry);
  const targets = (await chooseTargets(context, scope, {}, false))(name);
  const plain: Candidate = {
    name,
    skill: base,
    targets: (current) => (isPinned(current) ? current : targets(current)),
    skipLinks: entry.skipLinks,
    updating: true,
    adoptsCopy: !isPinned(entry),
    isPatchSettled: true,
  };
  const file = locked?.file ?? patchFileOf(scope, name);
  const from = folder && rehash(folder);
  const edited =
    readsCopy && folder
      ? editedFiles(context, folder, plain, limitsOf(policy))
      : apply
        ? patchedOrThrow(base.bundle, readPatch(scope.root, file), file)
        : base.bundle;
  assertWithinLimits(edited.files, limitsOf(policy), name);
  const candidate = { ...plain, ...withEdits(base, edited, file) };
  if (!options.force) assertNoNewSecret(file, candidate.patchText ?? '');
  if (folder && from && (readsCopy || isPeerCopy(folder, base.bundle)))
    candidate.merged = keepingCopy(candidate, folder, from);

  const [outcome] = await installCandidates(context, { ...options, ...selected, candidates: [candidate] });
  if (!options.dryRun && !base.origin.commit) keepContent(context, base.bundle);
  return { ...outcome!, status: outcome!.patch && outcome!.status !== 'unchanged' ? 'patched' : outcome!.status };
}

/** The skill without any patch. */
async function baseOf(context: Context, selected: Selected, name: string, entry: LockEntry): Promise<SourcedSkill> {
  if (!isPinned(entry)) {
    const skill = await peerBase(context, { root: selected.scope.root, policy: selected.policy }, name, entry);
    return { ...skill, name, origin: { ...skill.origin, via: entry.via } };
  }
  const origin = unpatched(entry);
  const bundle = await pinnedFiles(context, selected, name, origin);
  if (!bundle)
    throw new SkillmoatError(
      'source_unreachable',
      `the pinned version of ${name}, which a patch starts from, cannot be had`,
      {
        hint: 'check that its source can be reached; if that has moved on, `skillmoat update --merge` first',
      },
    );
  const { originalName = name, computedHash = '', skillFolderHash: treeId } = entry;
  return { name: originalName, bundle, origin, computedHash, treeId, adaptation: adaptationOf(origin) };
}

/** The file is there to be committed. What the source itself holds is no news. */
function assertNoNewSecret(file: string, patchText: string): void {
  const added = patchText.split('\n').flatMap((line) => (line.startsWith('+') ? line.slice(1) : []));
  if (findSecrets(added.join('\n')).length === 0) return;
  throw new SkillmoatError('secret_found', `the edit holds a credential, which ${file} would publish`, {
    kind: 'refused',
    hint: 'take it out or, if it is made up, pass --force',
  });
}

/** The edited copy stays as it is, with whatever the patch left out, unless it lacks something. */
function keepingCopy(candidate: Candidate, folder: string, from: string): Candidate['merged'] {
  const bundle = copyOf(candidate);
  const differences = compareFiles(bundle.files, hashInstalled(folder));
  const addsNothing =
    fingerprintOf(bundle.files) === from ||
    differences.every(({ path, change }) => change === 'added' || isLitter(path));
  return { bundle, from, addsNothing };
}
