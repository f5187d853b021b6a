/*
 * The one way in which a skill's files come to differ from its folder in the source:
 *
 *   source folder -> files brought in, references rewritten -> scan, `digest`, approval
 *
 * `--as` and Eve's frontmatter change only a copy's SKILL.md, after the scan: see `copyOf` in install/plan/candidate.ts.
 */
import type { Bundle } from '../../skill/bundle.ts';
import type { Rewrites } from '../../skill/references/rewrite-paths.ts';

/** What was done to a skill's files. A lock entry holds these fields, and they are enough to do it again. */
export interface Adaptation {
  /** Of the skill's folder as its source has it. */
  sourceDigest: string;
  /** The files from outside that folder, by their paths in the source. */
  brought?: string[];
  rewritten?: Rewrites;
}

/** The skill with other files, and a note of the step that made them. */
export function adapted<Skill extends { bundle: Bundle; adaptation?: Adaptation }>(
  skill: Skill,
  bundle: Bundle,
  step: Omit<Adaptation, 'sourceDigest'>,
): Skill {
  if (bundle.digest === skill.bundle.digest) return skill;
  return { ...skill, bundle, adaptation: { sourceDigest: skill.bundle.digest, ...skill.adaptation, ...step } };
}

/** Every field is named, so that none is left over from an earlier version. */
export const noAdaptation = {
  sourceDigest: undefined,
  brought: undefined,
  rewritten: undefined,
} satisfies Record<keyof Adaptation, undefined>;

/** What a lock entry records. Release 0.1.0 keeps the fields when it updates a skill to its source's plain files. */
export function adaptationOf(entry: Partial<Adaptation> & { digest?: string }): Adaptation | undefined {
  const { sourceDigest, brought, rewritten } = entry;
  return sourceDigest && sourceDigest !== entry.digest ? { sourceDigest, brought, rewritten } : undefined;
}
