import { basename } from 'node:path';
import type { Manifest } from '../../skill/manifest/manifest.ts';
import { failsStrictly } from '../../skill/manifest/problem.ts';
import { whyUnread } from '../candidates.ts';
import type { FoundFolder, SkillReading } from '../loader.ts';

const typableName = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.:-]{0,127}$/u;

/** A skill is valid if it has frontmatter with a description. A name that cannot be typed as one word gives way to the folder's. */
export function readPlainly({ path }: FoundFolder, manifest: Manifest): SkillReading {
  const folder = basename(path);
  const name = manifest.name && typableName.test(manifest.name) ? manifest.name : folder;
  const fault = manifest.problems.findLast(failsStrictly)?.message;
  return {
    name,
    aliases: [folder],
    rejected: folder.startsWith('.') ? whyUnread.dotFolder : manifest.description ? undefined : fault,
    modelInvocable: !manifest.disableModelInvocation,
    userInvocable: manifest.userInvocable,
    listing: `- ${name}: ${manifest.description}\n`,
  };
}
