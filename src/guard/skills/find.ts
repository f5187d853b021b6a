import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { hasManifest } from '../../agents/candidates.ts';
import { adapterIds } from '../../agents/registry.ts';
import { findSkill, noSuchSkill, readCatalog } from '../../catalog/catalog.ts';
import { SkillmoatError } from '../../error.ts';
import type { Context } from '../../settings/context.ts';
import { isManifestName } from '../../skill/manifest/manifest.ts';
import { Pins, type KnownSkill } from '../../trust/pins.ts';
import { currentRun } from '../run-settings.ts';
import { identify } from './identify.ts';

/** The skill that a person means by a name or a folder's path, with every copy of it. */
export async function findCopies(context: Context, word: string, pins = new Pins(context)): Promise<KnownSkill[]> {
  const mounted = currentRun(context)?.skills.find(({ name }) => name === word);
  if (mounted) return [identify(context, pins, mounted.folder, word)];
  const typed = resolve(context.cwd, word);
  const path = isManifestName(basename(typed)) ? dirname(typed) : typed;
  if (/[\\/]|^\.$/.test(word) && hasManifest(path)) return [identify(context, pins, path, basename(path))];

  const pinned = [...pins.named(word)];
  if (pinned.length > 0) return pinned.filter(({ id }) => id === pinned[0]!.id);
  for (const agent of [...adapterIds, undefined]) {
    const skill = await findSkill(context, word, { agent });
    if (skill) return [identify(context, pins, skill.path, skill.name)];
  }
  return [];
}

export interface SkillChoice {
  /** A name, or the path of the skill's folder. */
  skill: string;
  /** Pass over the project's lock. */
  global?: boolean;
}

export async function requireCopies(context: Context, choice: SkillChoice): Promise<[KnownSkill, ...KnownSkill[]]> {
  const copies = await findCopies(context, choice.skill, new Pins(context, choice.global));
  if (copies.length === 0) throw noSuchSkill(await readCatalog(context), choice.skill);
  const [first, ...rest] = copies.filter(({ folder, pin }) =>
    pin?.entry.wholePlugin ? existsSync(folder) : hasManifest(folder),
  );
  if (first) return [first, ...rest];
  throw new SkillmoatError('skill_missing', `${choice.skill} is in the lock but not on disk`, {
    hint: 'run `skillmoat install`',
  });
}
