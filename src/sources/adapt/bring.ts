import { createBundle, type SkillFile } from '../../skill/bundle.ts';
import { assertWithinLimits, limitMeter, type Limits } from '../../skill/limits.ts';
import { rewritePaths, type Rewrites } from '../../skill/references/rewrite-paths.ts';
import type { TreeEntry } from '../../skill/tree/tree.ts';
import { entryAt } from '../../skill/tree/walk.ts';
import { sortedUnique } from '../../text/order.ts';
import type { SourcedSkill } from '../source.ts';
import { adapted, type Adaptation } from './adaptation.ts';

/** Below it the source's layout is kept, so that brought files find each other as they did there. */
const broughtFolder = '_source';

/** An agent that came across one of these would load it as a skill, or as instructions. */
const loadedByName = /(?<=^|\/)(?=(?:skill|agents|claude|gemini)\.md$)/i;

/** @example broughtPath('skills/plan/SKILL.md') // '_source/skills/plan/_SKILL.md' */
export function broughtPath(sourcePath: string): string {
  return `${broughtFolder}/${sourcePath.replace(loadedByName, '_')}`;
}

/** The skill with files from elsewhere in its source, and with the references rewritten. */
export function withBrought(
  skill: SourcedSkill,
  outside: readonly SkillFile[],
  rewrites: Rewrites,
  limits: Limits,
): SourcedSkill {
  const files = [...skill.bundle.files, ...outside.map((file) => ({ ...file, path: broughtPath(file.path) }))].map(
    (file) =>
      Object.hasOwn(rewrites, file.path)
        ? { ...file, bytes: rewritePaths(file.path, file.bytes, rewrites[file.path]!) }
        : file,
  );
  assertWithinLimits(files, limits, skill.name);
  return adapted({ ...skill, outsideFiles: outside }, createBundle(files, skill.bundle.oddities), {
    brought: outside.length > 0 ? sortedUnique(outside.map(({ path }) => path)) : undefined,
    rewritten: Object.keys(rewrites).length > 0 ? rewrites : undefined,
  });
}

/**
 * Does again what a lock records, with no search and no judgement, so that the result is the same on every machine and
 * in every release. The caller compares its digest with the lock's.
 */
export async function adaptedAsLocked(
  skill: SourcedSkill,
  { sourceDigest, brought = [], rewritten = {} }: Adaptation,
  limits: Limits,
): Promise<SourcedSkill> {
  const tree = skill.foundIn?.tree;
  if (!tree || (skill.adaptation?.sourceDigest ?? skill.bundle.digest) !== sourceDigest) return skill;
  const entries = await Promise.all(brought.map((path) => entryAt(tree, path)));
  if (!entries.every((entry): entry is TreeEntry => entry?.kind === 'file')) return skill;
  const meter = limitMeter(limits, skill.name);
  const contents = await tree.read(entries, ({ path }, size) => meter(path, size));
  const outside = contents.map((content, index) => ({ ...content, path: brought[index]! }));
  return withBrought(skill, outside, rewritten, limits);
}
