import { takesReducedCopy } from '../../agents/agents.ts';
import type { Grant } from '../../grant/grant.ts';
import { shippedLitterOf } from '../../project/litter.ts';
import { ordered, type LockEntry, type Pin, type PinnedEntry, type Targets } from '../../project/lock-entry.ts';
import type { Scope } from '../../project/scope.ts';
import type { Bundle, SkillFile } from '../../skill/bundle.ts';
import { digestOf, executablesOf } from '../../skill/digest.ts';
import { isLitter } from '../../skill/paths.ts';
import type { Signer } from '../../skill/signature/signature.ts';
import { adaptationOf, noAdaptation, type Adaptation } from '../../sources/adapt/adaptation.ts';
import { relativeSource } from '../../sources/kinds/folder.ts';
import type { Needs, Origin, SourcedSkill } from '../../sources/source.ts';
import type { Report } from '../../vet/report.ts';
import { renamed, withReducedFrontmatter } from './rewrite.ts';

/** A skill on its way from a source to disk. `skill/bundle.ts` maps the types before and after it. */
export interface Candidate {
  /** Its key in the lock. It differs from `skill.name` under `--as`. */
  name: string;
  skill: SourcedSkill;
  /** Where it goes, given its entry at the moment of writing. */
  targets: (current: LockEntry | undefined) => Targets;
  /** The lock's entry is being restored, and stays as it is. */
  restoring?: boolean;
  /** With `restoring`: the files need no new approval, but the entry is written anew. */
  retargeting?: boolean;
  /** It is left out if another command has removed the skill meanwhile. */
  updating?: boolean;
  /** An update brings it in as a new dependency, which widens what was approved. */
  joinsByUpdate?: boolean;
  /** The plugin whose update brings it to other agents. The two go in together or not at all. */
  plugin?: string;
  skipLinks?: boolean;
  /** It is the version that the `skills` CLI copied here, which is being pinned. */
  adoptsCopy?: boolean;
  /**
   * Files to write in place of the skill's own, because they hold local edits too, and the copy that they came from.
   * With `addsNothing` that copy already has them all, and it may hold more than a bundle can, such as a `.git`.
   */
  merged?: { bundle: Bundle; from: string; addsNothing: boolean };
  /** Its files have the patch that they should have, or rightly none, so the lock's is not carried over. */
  isPatchSettled?: boolean;
  /** What to write to the file of `skill.adaptation.patch`. */
  patchText?: string;
  /** Files outside the digest, such as a provenance file. */
  extraFiles?: SkillFile[];
}

/** A skill's files, under its name in the lock and its name in the source. */
type Named = { name: string; skill: Pick<SourcedSkill, 'name' | 'bundle'> };

/** The candidate's files as they are installed. */
export function copyOf({ name, skill }: Named, isReduced = false): Bundle {
  const named = name === skill.name ? skill.bundle : renamed(skill.bundle, name);
  return isReduced ? withReducedFrontmatter(named) : named;
}

/** The part of an entry that follows from the files alone. */
export function contentPin(
  candidate: Named,
  { agents }: Targets,
): Pick<Pin, 'digest' | 'installedDigest' | 'eveDigest' | 'shippedLitter' | 'executables'> {
  const { digest, files } = candidate.skill.bundle;
  const installed = (copy: Bundle) =>
    copy.files.some(({ path }) => isLitter(path))
      ? digestOf(copy.files.filter(({ path }) => !isLitter(path)))
      : copy.digest;
  const installedDigest = installed(copyOf(candidate));
  const eveDigest = agents.some(takesReducedCopy) ? installed(copyOf(candidate, true)) : installedDigest;
  const executables = executablesOf(files);
  return {
    digest,
    installedDigest: installedDigest === digest ? undefined : installedDigest,
    eveDigest: eveDigest === installedDigest ? undefined : eveDigest,
    shippedLitter: shippedLitterOf(files),
    executables: executables.length > 0 ? executables : undefined,
  };
}

/** Files that were taken from a copy or the cache do not tell how they were made, but their entry does. */
export function adaptationFor(
  { skill, isPatchSettled }: Pick<Candidate, 'skill' | 'isPatchSettled'>,
  earlier: LockEntry | undefined,
): Adaptation | undefined {
  const isLocked = earlier?.digest === skill.bundle.digest && !isPatchSettled;
  return skill.adaptation ?? (isLocked ? adaptationOf(earlier) : undefined);
}

/** The lock entry for an approved candidate. Fields that other tools put in the earlier one are kept. */
export function entryOf(
  scope: Scope,
  candidate: Candidate,
  earlier: LockEntry | undefined,
  grant: Grant,
  { report, signer }: { report: Report; signer?: Signer },
): PinnedEntry {
  const { name, skill } = candidate;
  const { agents, mode, subagents, links } = candidate.targets(earlier);
  const rules = [...new Set(report.findings.filter(({ level }) => level !== 'notice').map(({ rule }) => rule))].sort();
  const adaptation = adaptationFor(candidate, earlier);
  const entry: PinnedEntry = ordered({
    ...earlier,
    ...lockedOrigin(scope, skill.origin),
    computedHash: skill.computedHash,
    ...contentPin(candidate, { agents, mode }),
    ...noAdaptation,
    ...adaptation,
    ...(skill.needs && lockedNeeds(skill.needs)),
    signer,
    originalName: name === skill.name ? undefined : skill.name,
    skipLinks: candidate.skipLinks || undefined,
    agents,
    subagents,
    links,
    mode,
    grant,
    approval: { verdict: report.verdict, ...(rules.length > 0 && { rules }) },
  });
  if (scope.kind === 'project') return entry;

  const now = new Date().toISOString();
  const skillFolderHash =
    entry.sourceType === 'well-known' ? '' : (entry.sourceType === 'github' && skill.treeId) || skill.computedHash;
  const updatedAt = (earlier?.digest === entry.digest && earlier.updatedAt) || now;
  return { ...entry, skillFolderHash, installedAt: earlier?.installedAt ?? now, updatedAt };
}

function lockedNeeds({ skills, missing, excluded, neededBy, noDeps }: Needs): Partial<Pin> {
  return {
    needs: skills.length > 0 ? skills : undefined,
    missingNeeds: missing,
    excludedNeeds: excluded,
    dependency: neededBy && true,
    noDeps: noDeps || undefined,
  };
}

const blankOrigin = {
  source: undefined,
  sourceUrl: undefined,
  ref: undefined,
  sourceType: undefined,
  skillPath: undefined,
  commit: undefined,
  refType: undefined,
  pluginName: undefined,
  sourceBaseUrl: undefined,
  wellKnownDigest: undefined,
  version: undefined,
  via: undefined,
  marketplace: undefined,
  wholePlugin: undefined,
  copiedFrom: undefined,
} satisfies Record<keyof Origin, undefined>;

/** Every field is named, so that none is left over from an earlier origin. A project's lock holds no path of this machine. */
export function lockedOrigin(scope: Scope, origin: Origin): Origin {
  const { source, sourceUrl, sourceType, marketplace } = origin;
  const shared = { ...blankOrigin, ...origin };
  if (scope.kind === 'global') return { ...shared, sourceUrl: sourceUrl ?? source };
  return {
    ...shared,
    source: portableSource(scope, origin),
    marketplace: marketplace && { ...marketplace, source: portableSource(scope, marketplace) },
    sourceUrl: sourceType === 'github' || sourceType === 'local' ? undefined : sourceUrl,
    pluginName: undefined,
  };
}

function portableSource(scope: Scope, { source, sourceType }: Pick<Origin, 'source' | 'sourceType'>): string {
  return sourceType === 'local' && !source.startsWith('.') ? relativeSource(scope.root, source) : source;
}
