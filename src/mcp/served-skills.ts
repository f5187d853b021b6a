import { type CatalogSkill, readCatalog, requireSkill, skillAt, type Catalog } from '../catalog/catalog.ts';
import { sharedRoots } from '../catalog/shared.ts';
import { hasCode, SkillmoatError } from '../error.ts';
import { statOf } from '../files/read.ts';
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

/** The catalog for a client that asks for one skill after another, each of which must not cost a reading of them all. */
export class NamedSkills {
  readonly #context: Context;
  #paths = new Map<string, string>();
  #stamp = '';

  constructor(context: Context) {
    this.#context = context;
  }

  /** Reads every skill afresh. */
  async catalog(): Promise<Catalog> {
    this.#stamp = this.#stampNow();
    const catalog = await readCatalog(this.#context);
    this.#paths = new Map(catalog.skills.map(({ name, path }) => [name, path]));
    for (const { name, status, reason } of catalog.excluded)
      if (status === 'rejected') this.#context.warn(`${name} is not served: ${reason}`);
    return catalog;
  }

  /** The skill that a name or alias stands for, or an error that says why there is none. */
  async require(name: string): Promise<CatalogSkill> {
    return (await this.#known(name)) ?? requireSkill(await this.catalog(), name);
  }

  /** The skill that had this name at the last reading, as it is now, provided that no folder has come or gone since. */
  async #known(name: string): Promise<CatalogSkill | undefined> {
    const path = this.#paths.get(name);
    const skill =
      path !== undefined && this.#stamp === this.#stampNow() ? await skillAt(this.#context, path) : undefined;
    return skill?.name === name && skill.status === 'loaded' ? skill : undefined;
  }

  #stampNow(): string {
    return sharedRoots(this.#context)
      .map(({ path }) => statOf(`${path}/.`)?.mtimeMs)
      .join();
  }
}
