import { SkillmoatError } from '../error.ts';
import { isAbove, permissionModes, type PermissionMode } from '../protocol/run.ts';
import type { Context } from '../settings/context.ts';
import type { Policy } from './policy.ts';

const usual = 'acceptEdits';

/** The mode that was asked for, else the one that policy sets. A project's file is a stranger's, so it cannot bypass permissions. */
export function choosePermissionMode(context: Context, policy: Policy, asked?: PermissionMode): PermissionMode {
  const setter = policy.findLast(({ layer, path, permissionMode }) => {
    const isForbidden = layer === 'project' && permissionMode === 'bypassPermissions';
    if (isForbidden) context.warn(`${path} cannot choose bypassPermissions; only --permission-mode can`);
    return permissionMode !== undefined && !isForbidden;
  });
  const written = setter?.permissionMode === 'default' ? 'manual' : (setter?.permissionMode ?? usual);
  const byDefault = permissionModes.find((mode) => mode === written);
  if (!byDefault) {
    const message = `${setter?.path}: permissionMode must be one of ${permissionModes.join(', ')}`;
    throw new SkillmoatError('invalid_settings', message);
  }

  if (asked && asked !== byDefault)
    context.warn(`the permission mode ${asked} differs from the default here, ${byDefault}`);
  else if (!asked && isAbove(byDefault, usual))
    context.warn(`${setter?.path} sets the permission mode ${byDefault}, which permits more than ${usual}`);
  return asked ?? byDefault;
}
