/*
 * The one way in which a skill's files come to differ from its folder in the source:
 *
 *   source folder -> submodules and Git LFS -> files brought in, references rewritten -> a team's patch
 *     -> scan, `digest`, approval
 *
 * `--as` and Eve's frontmatter change only a copy's SKILL.md, after the scan: see `copyOf` in install/plan/candidate.ts.
 */
import type { Bundle } from '../../skill/bundle.ts';
import type { Rewrites } from '../../skill/references/rewrite-paths.ts';

/** What was done to a skill's files. A lock entry holds these fields, and they are enough to do it again. */
export interface Adaptation {
  /** Of the skill's folder as its source has it. */
  sourceDigest: string;
  /** The submodules and Git LFS pointers in that folder that were replaced by their content. */
  fetched?: string[];
  /** The files from outside that folder, by their paths in the source. */
  brought?: string[];
  rewritten?: Rewrites;
  patch?: LockedPatch;
}

/** A team's edit, which is applied last. */
export interface LockedPatch {
  /** From the root of the project, or from the home folder. */
  file: string;
  /** Of the file as Skillmoat writes it. */
  sha256: string;
  /** The digests of the skill before and after it. */
  from: string;
  to: string;
  /** The skill's executable files before it. */
  executables?: string[];
  /** For a whole plugin, the SHA-256 before it of each file that it touches, by which its skills are still known. Empty for one that it adds. */
  replaced?: Record<string, string>;
}

/** The skill with other files, and a note of the step that made them. */
export function adapted<Skill extends { bundle: Bundle; adaptation?: Adaptation; unadapted?: Bundle }>(
  skill: Skill,
  bundle: Bundle,
  step: Omit<Adaptation, 'sourceDigest'>,
): Skill {
  if (bundle.digest === skill.bundle.digest && !step.patch) return skill;
  // An author signs a checkout, in which submodules and Git LFS files are whole.
  const unadapted = step.fetched ? undefined : (skill.unadapted ?? skill.bundle);
  return {
    ...skill,
    bundle,
    unadapted,
    adaptation: { sourceDigest: skill.bundle.digest, ...skill.adaptation, ...step },
  };
}

/** Every field is named, so that none is left over from an earlier version. */
export const noAdaptation = {
  sourceDigest: undefined,
  fetched: undefined,
  brought: undefined,
  rewritten: undefined,
  patch: undefined,
} satisfies Record<keyof Adaptation, undefined>;

/** What a lock entry records. Release 0.1.0 keeps the fields when it updates a skill to its source's plain files. */
export function adaptationOf(entry: Partial<Adaptation> & { digest?: string }): Adaptation | undefined {
  const { sourceDigest, fetched, brought, rewritten } = entry;
  const patch = patchOf(entry);
  return sourceDigest && (patch || sourceDigest !== entry.digest)
    ? { sourceDigest, fetched, brought, rewritten, patch }
    : undefined;
}

/** An entry's patch, unless release 0.1.0 has since put other files under it. */
export function patchOf({ patch, digest }: { patch?: LockedPatch; digest?: string }): LockedPatch | undefined {
  return patch?.to === digest ? patch : undefined;
}
