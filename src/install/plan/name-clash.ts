import { resolve } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import type { LockEntry } from '../../project/lock-entry.ts';
import { lockedName, type Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import { folderName } from '../../skill/names.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import type { Origin } from '../../sources/source.ts';
import { shellWord } from '../../text/wording.ts';
import type { Candidate } from './candidate.ts';

type Named = Pick<Candidate, 'name' | 'skill' | 'restoring'>;

export function assertNamesFree(scope: Scope, lock: Lock, candidates: readonly Candidate[]): void {
  const [clash] = nameClashes(scope, lock, candidates).values();
  if (clash) throw clash;
}

/** The candidates that would take the folder of another skill, in the lock or earlier among the candidates. */
export function nameClashes(
  scope: Scope,
  lock: Lock,
  candidates: readonly Candidate[],
): Map<Candidate, SkillmoatError> {
  const chosen = new Map<string, string>();
  const clashes = new Map<Candidate, SkillmoatError>();
  for (const candidate of candidates) {
    const folder = folderName(candidate.name);
    const other = chosen.get(folder);
    const clash = other === undefined ? clashInLock(scope, lock, candidate) : clashWith(other, candidate);
    if (clash) clashes.set(candidate, clash);
    else chosen.set(folder, candidate.name);
  }
  return clashes;
}

function clashWith(other: string, { name, skill }: Candidate): SkillmoatError {
  return taken(
    `"${other}" and "${name}" would share the folder ${folderName(name)}`,
    `leave one out with --exclude ${shellWord(name)}, then ${renaming(skill)}`,
  );
}

export function clashInLock(scope: Scope, lock: Lock, candidate: Named): SkillmoatError | undefined {
  const { name, skill, restoring } = candidate;
  const holder = lockedName(lock, name);
  const entry = holder === undefined ? undefined : lock.skills.get(holder);
  if (!entry || restoring || (holder === name && isSameSkill(scope, entry, candidate))) return undefined;
  const remove = scopedCommand(scope.kind, 'remove', holder!);
  return taken(
    `${holder} is already installed from ${entry.source}${entry.skillPath ? ` (${entry.skillPath})` : ''}`,
    `${renaming(skill)}, or run \`${remove}\` first`,
  );
}

function renaming({ name, origin, namesakes }: Candidate['skill']): string {
  const word = namesakes ? `./${parentPath(origin.skillPath ?? '')}` : name;
  return `install it under another name with \`--skill ${shellWord(word)} --as NAME\``;
}

function isSameSkill(scope: Scope, entry: LockEntry, { name, skill }: Named): boolean {
  const { origin, namesakes = [] } = skill;
  if (entry.sourceType !== origin.sourceType || (entry.originalName ?? name) !== skill.name) return false;
  if (Boolean(entry.wholePlugin) !== Boolean(origin.wholePlugin)) return false;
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
