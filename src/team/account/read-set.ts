import type { AccountSkill, ExportedSkill } from '../../protocol/account.ts';
import type { Bundle } from '../../skill/bundle.ts';
import type { Limits } from '../../skill/limits.ts';
import { unpackSkill } from '../../sources/kinds/team/unpack-skill.ts';

export type AccountBundle = AccountSkill & { bundle: Bundle };

export interface SetOptions {
  /** For each skill. */
  limits?: Limits;
  /** Skills to pass over without unpacking them. */
  exclude?: readonly string[];
}

/**
 * Unpacks a streamed set of account skills as it arrives, checking each name and digest. Nothing is scanned or written.
 *
 * @example const skills = await readAccountSet(await api.exportAccountSkills());
 */
export async function readAccountSet(
  stream: AsyncIterable<ExportedSkill> | Iterable<ExportedSkill>,
  { limits, exclude = [] }: SetOptions = {},
): Promise<AccountBundle[]> {
  const skills = new Map<string, AccountBundle>();
  for await (const { archive, ...skill } of stream) {
    if (exclude.includes(skill.name)) continue;
    skills.set(skill.name, { ...skill, bundle: await unpackSkill(skill, Buffer.from(archive, 'base64'), limits) });
  }
  return [...skills.values()];
}
