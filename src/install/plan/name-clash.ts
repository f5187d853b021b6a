import { resolve } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import type { LockEntry } from '../../project/lock-entry.ts';
import { lockedName, type Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import { folderName } from '../../skill/names.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import type { Origin } from '../../sources/source.ts';
import { shellWord } from '../../text/wording.ts';
import type { Candidate } from './candidate.ts';

/** Throws if a candidate would take the folder of another skill, in the lock or among the candidates. */
export function assertNamesFree(scope: Scope, lock: Lock, candidates: readonly Candidate[]): void {
  const chosen = new Map<string, string>();
  for (const candidate of candidates) {
    const { name, skill } = candidate;
    const folder = folderName(name);
    const rename = `install it under another name with \`--skill ${shellWord(skill.name)} --as NAME\``;
    const other = chosen.get(folder);
    if (other !== undefined)
      throw taken(
        `"${other}" and "${name}" would share the folder ${folder}`,
        `leave one out with --exclude ${shellWord(name)}, then ${rename}`,
      );
    chosen.set(folder, name);

    const holder = lockedName(lock, name);
    const entry = holder === undefined ? undefined : lock.skills.get(holder);
    if (!entry || candidate.restoring || (holder === name && isSameSkill(scope, entry, candidate))) continue;
    const remove = `skillmoat remove ${scope.kind === 'global' ? '-g ' : ''}${shellWord(holder!)}`;
    const place = entry.skillPath ? ` (${entry.skillPath})` : '';
    throw taken(`${holder} is already installed from ${entry.source}${place}`, `${rename}, or run \`${remove}\` first`);
  }
}

function isSameSkill(scope: Scope, entry: LockEntry, { name, skill }: Candidate): boolean {
  const { origin, namesakes = [] } = skill;
  if (entry.sourceType !== origin.sourceType || (entry.originalName ?? name) !== skill.name) return false;
  if (entry.skillPath && namesakes.includes(parentPath(entry.skillPath))) return false;
  if (origin.sourceType === 'github') return entry.source.toLowerCase() === origin.source.toLowerCase();
  if (origin.sourceType !== 'local') return entry.source === origin.source;
  // `./skills` and `./skills/pdf` are two ways to the same folder.
  const place = ({ source }: Origin, path = '') => resolve(scope.root, source, parentPath(path));
  return place(entry) === place(origin) || place(entry, entry.skillPath) === place(origin, origin.skillPath);
}

function taken(message: string, hint: string): SkillmoatError {
  return new SkillmoatError('name_taken', message, { hint });
}
