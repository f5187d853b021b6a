import { SkillmoatError } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import type { Policy } from '../../policy/policy.ts';
import { readLinks } from '../../project/links.ts';
import type { LockEntry } from '../../project/lock-entry.ts';
import { lockedName, notInstalled, type Lock } from '../../project/lock-file.ts';
import { globalScope, projectScope, type Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { hearFromTeam } from '../team-news.ts';
import { settledLock } from '../transaction/transaction.ts';

/** Which locked skills `check`, `diff` and `update` work on. */
export interface LockedSelection {
  /** With no scope given, names are looked for in both. */
  skills?: readonly string[];
  global?: boolean;
  project?: boolean;
}

export interface Selected {
  scope: Scope;
  lock: Lock;
  policy: Policy;
  entries: [string, LockEntry][];
}

/** With neither names nor a scope: the project if it has a lock, else the user's skills. */
export async function selectLocked(
  context: Context,
  { skills = [], global, project, localOnly }: LockedSelection & { localOnly?: boolean },
): Promise<Selected[]> {
  if (!localOnly) await hearFromTeam(context);
  const here = projectScope(context);
  const both = skills.length > 0 && !global && !project;
  const hasLock = () => statOf(here.lockPath) !== undefined;
  const scopes = [
    ...(project || both || (!global && hasLock()) ? [here] : []),
    ...(global || both || (!project && !hasLock()) ? [globalScope(context)] : []),
  ];

  const selected: Selected[] = [];
  for (const scope of scopes) {
    const lock = await settledLock(context, scope);
    const names = new Set(
      skills.length > 0 ? skills.flatMap((word) => lockedName(lock, word) ?? []) : lock.skills.keys(),
    );
    const policy = await loadPolicy(context, scope.kind === 'project' ? scope.root : undefined);
    selected.push({ scope, lock, policy, entries: [...lock.skills].filter(([name]) => names.has(name)) });
  }
  const unknown = skills.find((word) => selected.every(({ lock }) => lockedName(lock, word) === undefined));
  if (unknown !== undefined) throw notLocked(selected, unknown);
  return selected.filter(({ entries }) => entries.length > 0);
}

function notLocked(selected: Selected[], word: string): SkillmoatError {
  const [link] = selected.flatMap(({ scope }) => readLinks(scope).get(word) ?? []);
  if (!link) return notInstalled(selected[0]!.scope, selected[0]!.lock, word);
  return new SkillmoatError('not_installed', `${word} is a link to ${link.folder}, and in no lock`, {
    hint: 'agents load that folder as it is; to pin it, remove the link and add it without --link',
  });
}
