import * as z from 'zod/mini';
import { SkillmoatError } from '../error.ts';
import { isInside, realPath } from '../files/read.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import { choosePermissionMode } from '../policy/permission-mode.ts';
import type { Policy } from '../policy/policy.ts';
import { isAbove, permissionModes, type PermissionMode } from '../protocol/run.ts';
import { fromHome } from '../run/settings.ts';
import { readUserSettings, userSettingsPath } from '../settings/settings-file.ts';
import { sortedUnique } from '../text/order.ts';
import type { LocalRunner } from './runner.ts';

const folder = z.string().check(z.regex(/^(~$|~\/|\/|[a-z]:[\\/])/i, 'expected an absolute path, or one from ~'));
const host = z
  .string()
  .check(z.toLowerCase(), z.regex(/^[a-z\d][a-z\d.-]*(:\d+)?$/, 'expected a host, such as git.example.com'));

const settingsSchema = z.strictObject({
  folders: z.optional(z.array(folder)),
  sourceHosts: z._default(z.array(host), []),
  maxPermissionMode: z._default(z.enum(permissionModes), 'auto'),
  profiles: z.optional(z.array(z.string())),
  profileInstalls: z._default(z.boolean(), true),
  attach: z._default(z.boolean(), true),
  passEnv: z._default(z.array(z.string()), []),
});

/** The `runner` section of the user's settings. It is read for each command, and no command writes it. */
export function readRunnerPolicy({ context, defaultFolders }: Pick<LocalRunner, 'context' | 'defaultFolders'>) {
  const { folders, sourceHosts, ...rest } = readUserSettings(context, 'runner', settingsSchema);
  const expand = (path: string) => realPath(fromHome(context, path));
  return {
    ...rest,
    folders: sortedUnique((folders ?? defaultFolders).map(expand)),
    sourceHosts: sortedUnique(['github.com', ...sourceHosts]),
  };
}

/** @example throw refusedByRunner(runner, 'attach_not_allowed', 'attaching is switched off', 'attach'); */
export function refusedByRunner({ context }: LocalRunner, code: string, message: string, key: string): SkillmoatError {
  return new SkillmoatError(code, message, {
    kind: 'refused',
    hint: `only the runner's owner can change that, under runner.${key} in ${userSettingsPath(context)}`,
  });
}

/** The path with its links resolved, if that is in an allowed folder. */
export function allowedFolder(runner: LocalRunner, path: string): string {
  const { folders } = readRunnerPolicy(runner);
  if (!folder.safeParse(path).success)
    throw new SkillmoatError('folder_not_allowed', `${path} is not a full path`, {
      kind: 'refused',
      hint: 'write it from the root or the home folder, such as ~/code/shop',
    });
  const real = realPath(fromHome(runner.context, path));
  if (real && folders.some((allowed) => isInside(allowed, real))) return real;
  const message = `${path} is not in this runner's folders (${folders.join(', ') || 'it has none'})`;
  throw refusedByRunner(runner, 'folder_not_allowed', message, 'folders');
}

/** The mode that was asked for, if the ceiling allows it. A default that is above the ceiling is lowered to it. */
export function allowedPermissionMode(runner: LocalRunner, policy: Policy, asked?: PermissionMode): PermissionMode {
  const ceiling = readRunnerPolicy(runner).maxPermissionMode;
  const mode = asked ?? choosePermissionMode(runner.context, policy);
  if (!isAbove(mode, ceiling)) return mode;
  if (!asked) return ceiling;
  const message = `this runner permits ${ceiling} at most, not ${asked}`;
  throw refusedByRunner(runner, 'permission_mode_not_allowed', message, 'maxPermissionMode');
}

/** Policy for fetching and installing. Its last layer keeps even a source that a lock names to the runner's hosts. */
export async function installPolicy(runner: LocalRunner, projectRoot?: string): Promise<Policy> {
  const allowedSources = readRunnerPolicy(runner).sourceHosts.map((name) => `${name}/*`);
  return [
    ...(await loadPolicy(runner.context, projectRoot)),
    { layer: 'user', path: userSettingsPath(runner.context), allowedSources },
  ];
}
