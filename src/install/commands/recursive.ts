import { relative } from 'node:path';
import { SkillmoatError, usageError } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { lockedName, notInstalled, readLock } from '../../project/lock-file.ts';
import { nestedProjects } from '../../project/nested-locks.ts';
import { projectScope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { listSome } from '../../text/wording.ts';

export interface RecursiveOptions {
  /** Also work on each folder below the project that has a lock of its own. */
  recursive?: boolean;
  global?: boolean;
  skills?: readonly string[];
}

/** With `recursive`, each result names the root of its project. */
export type InProject<Result> = Result & { project?: string };

/** How far a search goes that only serves a warning. */
const foldersWorthAWarning = 500;

/**
 * Makes an operation on one project take `recursive`, and warn of nested locks without it. It stops at the first
 * project that fails. `needsLock` leaves out a root that has none.
 */
export function recursively<Options extends object | undefined, Result>(
  operation: (context: Context, options: Options) => Promise<Result[]>,
  { needsLock = true } = {},
): (context: Context, options: NonNullable<Options> & RecursiveOptions) => Promise<InProject<Result>[]> {
  return async (context, options) => {
    const { recursive, global, skills = [] } = options;
    if (recursive && global) throw usageError("--recursive is for a project's skills, not the user's");
    const root = findProjectRoot(context);
    if (!recursive) {
      const warning = global ? undefined : warnOfNested(context, root);
      return (await operation(context, options).finally(() => warning)) as InProject<Result>[];
    }

    const nested = await nestedProjects(context, root);
    const takesRoot = !needsLock || nested.length === 0 || statOf(projectScope(context, root).lockPath);
    const results: InProject<Result>[] = [];
    const done: string[] = [];
    for (const [project, named] of namedIn(context, takesRoot ? [root, ...nested] : nested, skills)) {
      const label = relative(root, project) || '.';
      const own = await operation({ ...context, cwd: project }, { ...options, skills: named, project: true }).catch(
        (error: unknown) => Promise.reject(inProject(label, done, error)),
      );
      results.push(...own.map((result) => ({ ...result, project })));
      done.push(label);
    }
    return results;
  };
}

async function warnOfNested(context: Context, root: string): Promise<void> {
  const nested = (await nestedProjects(context, root, foldersWorthAWarning)).map((folder) => relative(root, folder));
  if (nested.length > 0)
    context.warn(`nested locks were left out: ${listSome(nested, 5)}; pass --recursive to include them`);
}

/** Each project with those of the names that its lock has. Given names, a project with none of them is left out. */
function namedIn(context: Context, roots: string[], words: readonly string[]): [string, string[]][] {
  if (words.length === 0) return roots.map((root) => [root, []]);
  const scopes = roots.map((root) => projectScope(context, root));
  const locks = scopes.map((scope) => readLock(scope));
  const named = locks.map((lock) => words.filter((word) => lockedName(lock, word) !== undefined));
  const unknown = words.find((word) => !named.flat().includes(word));
  if (unknown !== undefined) throw notInstalled(scopes[0]!, locks[0]!, unknown);
  return roots.flatMap((root, index) => (named[index]!.length > 0 ? [[root, named[index]!]] : []));
}

function inProject(label: string, done: string[], error: unknown): unknown {
  if (!(error instanceof SkillmoatError)) return error;
  const before = done.length > 0 ? ` (done before it: ${listSome(done, 5)})` : '';
  const { code, message, kind, hint } = error;
  return new SkillmoatError(code, `in ${label}${before}: ${message}`, {
    kind,
    hint: hint && label !== '.' ? `in ${label}: ${hint}` : hint,
    cause: error,
  });
}
