import { join } from 'node:path';
import { sharedSkillsFolder } from '../agents/agents.ts';
import type { SkillsRoot } from '../agents/loader.ts';
import { keyOf } from '../files/hash.ts';
import { realPath } from '../files/read.ts';
import { xdgFolder, type Context } from '../settings/context.ts';
import { findProjectRoot, projectLockName } from '../settings/project-root.ts';

/** A place to install into, with its lock. */
export interface Scope extends SkillsRoot {
  lockPath: string;
  /** This machine's own records of the scope. They are outside it, so a cloned repository cannot forge them. */
  stateFolder: string;
  /** Set for the account's skills, which are guests in the user's folders: they stand only at their `links`. */
  isAccount?: boolean;
}

export function scopeOf(context: Context, global = false): Scope {
  return global ? globalScope(context) : projectScope(context);
}

export function projectScope(context: Context, root = findProjectRoot(context)): Scope {
  return createScope(context, 'project', root, join(root, projectLockName));
}

export function globalScope(context: Context): Scope {
  const root = realPath(context.home);
  const state = xdgFolder(context.env, 'XDG_STATE_HOME');
  return createScope(
    context,
    'global',
    root,
    join(state ? join(state, 'skills') : join(root, '.agents'), '.skill-lock.json'),
  );
}

/** An agent's settings folder that a runner's profile has moved, which has a lock of its own. */
export function profileScope(context: Context, root: string): Scope {
  return Object.assign(createScope(context, 'global', root, join(root, '.skill-lock.json')), {
    sharedFolder: join(root, 'skills'),
  });
}

function createScope(context: Context, kind: Scope['kind'], root: string, lockPath: string): Scope {
  const scope = { kind, root, lockPath, sharedFolder: join(root, sharedSkillsFolder) };
  let stateFolder: string | undefined;
  return {
    ...scope,
    get stateFolder() {
      return (stateFolder ??= join(context.folders.state, 'scopes', keyOf(lockPath)));
    },
  };
}
