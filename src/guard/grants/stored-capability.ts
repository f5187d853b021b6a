import { usageError } from '../../error.ts';
import { realPath } from '../../files/read.ts';
import { dynamic, type Capability } from '../../grant/capability.ts';
import { grantPath } from '../../grant/decision/paths.ts';
import { actKinds } from '../../programs/acts.ts';
import { hostOf } from '../../programs/hosts.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { locate, portable } from '../acts/locate.ts';

/** A lock holds no path of this machine, and a host has no scheme or port. A relative path starts at the project. */
export function asStored(context: Context, { kind, value }: Capability): Capability {
  if (!value.trim()) throw usageError(`--${kind} needs a value`);
  if (kind === 'act' && !Object.hasOwn(actKinds, value.split(':')[0]!))
    throw usageError(`--act takes KIND or KIND:COMMAND, and the kinds are ${Object.keys(actKinds).join(', ')}`);
  if (kind === 'host') return { kind, value: (/[:/]/.test(value) && hostOf(value)) || value.toLowerCase() };
  if ((kind !== 'read' && kind !== 'write') || value === dynamic || value.startsWith('*')) return { kind, value };
  const project = portable(foldersUpToGitRoot(context).at(-1)!);
  const { spelled } = locate(value, project, context.home);
  const homes = [context.home, realPath(context.home)].map((home) =>
    grantPath(spelled, { project, home: portable(home) }),
  );
  return { kind, value: value.startsWith('../') ? value : (homes.find((short) => short !== spelled) ?? spelled) };
}
