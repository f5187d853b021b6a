import { keyOf } from '../../files/hash.ts';
import { realPath } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import type { KnownSkill, Pins } from '../../trust/pins.ts';
import { currentRun } from '../run-settings.ts';

export function identify(context: Context, pins: Pins, path: string, name: string): KnownSkill {
  const folder = realPath(path);
  const mounted = currentRun(context)?.skills.find((skill) => skill.folder === folder);
  if (mounted) return { name: mounted.name, folder, id: keyOf(folder), mounted };
  return pins.identify(path, name);
}
