import { readArchive } from '../../../archive/read-archive.ts';
import { SkillmoatError } from '../../../error.ts';
import { createBundle, type Bundle } from '../../../skill/bundle.ts';
import { assertWithinLimits, defaultLimits } from '../../../skill/limits.ts';
import { requireSlug } from '../../../skill/strict-manifest.ts';

/** An archive from the team's server as a bundle, if it is the skill that the server said it is. */
export async function unpackSkill(
  { name, digest }: { name: string; digest: string },
  archive: Uint8Array,
  limits = defaultLimits,
): Promise<Bundle> {
  requireSlug(name);
  const files = await readArchive(archive, defaultLimits);
  assertWithinLimits(files, limits, name);
  const bundle = createBundle(files.filter(({ link }) => !link));
  if (bundle.digest === digest) return bundle;
  throw new SkillmoatError('digest_mismatch', `the server lists ${name} as ${digest}, but sent ${bundle.digest}`, {
    hint: "try again; if it stays so, tell the server's admin",
  });
}
