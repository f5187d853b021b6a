import type { CatalogSkill } from '../catalog/catalog.ts';
import { hasCode, SkillmoatError } from '../error.ts';
import { examine } from '../guard/skills/examine.ts';
import { identify } from '../guard/skills/identify.ts';
import { refusalOf } from '../guard/skills/refusal.ts';
import type { Context } from '../settings/context.ts';
import { fileOf, type Bundle } from '../skill/bundle.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { readFolderBundle } from '../skill/tree/read-bundle.ts';
import { shellWord } from '../text/wording.ts';
import { Pins } from '../trust/pins.ts';

/** Everything that is served comes out of the bundle, which holds no file from outside the skill. */
export interface ServedSkill {
  skill: CatalogSkill;
  bundle: Bundle;
}

/** Reads a skill afresh and checks the very bytes that will be served. */
export async function openSkill(context: Context, skill: CatalogSkill, pins = new Pins(context)): Promise<ServedSkill> {
  const bundle = await readFolderBundle(skill.realPath, { skipLitter: true });
  if (!fileOf(bundle, manifestName))
    throw new SkillmoatError('invalid_skill', `the ${manifestName} of ${skill.name} lies outside its folder`);

  const examined = await examine(context, identify(context, pins, skill.path, skill.name));
  const { unconfirmed, unreviewed, report } = examined;
  const remedy = `The user can run \`skillmoat grant ${shellWord(skill.name)} --current\`.`;
  const isOther = unreviewed.length === 0 && report.digest !== bundle.digest;
  // There is nobody to ask about added files, so it is a refusal.
  const own = unconfirmed ? `${unconfirmed.reason}. ${remedy}` : isOther && 'changed while it was being read.';
  const refusal = refusalOf(context, examined) ?? (own && `The skill ${skill.name} ${own}`);
  if (refusal) throw new SkillmoatError('skill_refused', refusal, { kind: 'refused' });
  return { skill, bundle };
}

/** One skill that cannot be served is a warning, and the others still are. `onUnserved` is given the same words. */
export async function unlessUnserved<T>(
  context: Context,
  name: string,
  serve: () => Promise<T>,
  onUnserved?: (message: string) => void,
): Promise<T | undefined> {
  try {
    return await serve();
  } catch (error) {
    if (!(error instanceof SkillmoatError) && !hasCode(error, 'ENOENT', 'EACCES', 'ELOOP')) throw error;
    const message = `${name} is not served: ${error.message}`;
    context.warn(message);
    onUnserved?.(message);
    return undefined;
  }
}

export function uriOf(name: string, path = manifestName): string {
  return `skill://${[name, ...path.split('/')].map(encodeURIComponent).join('/')}`;
}
