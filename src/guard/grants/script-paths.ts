import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import { coversPath } from '../../grant/tools/permits-path.ts';
import type { Context } from '../../settings/context.ts';
import type { KnownSkill } from '../../trust/pins.ts';
import { portable } from '../acts/locate.ts';

/** A script's path in its skill, given that or any other path to it. */
export function scriptPath(context: Context, known: KnownSkill, typed: string): string {
  return scriptsNamed(context, known, typed, [])[0]!;
}

/** The scripts that a file, a folder or a pattern such as `scripts/*.py` names, among those that a scan `listed`. */
export function scriptsNamed(
  { cwd }: Context,
  { name, folder }: KnownSkill,
  typed: string,
  listed: string[],
): string[] {
  const inside = [resolve(folder, typed), resolve(cwd, typed)].flatMap(
    (path) => [realPath(path), path].find((each) => isInside(folder, each)) ?? [],
  );
  const inSkill = (path: string) => portable(relative(folder, path));
  const file = inside.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (file) return [inSkill(file)];
  const globs = [...inside.map(inSkill), ...(/^[^/]*\*[^/]*$/.test(typed) ? [`**/${typed}`] : [])];
  const matched = listed.filter((path) => globs.some((glob) => coversPath(glob, path)));
  if (matched.length > 0) return matched;
  throw new SkillmoatError('script_not_found', `${name} has no script ${typed}`, {
    hint: `run \`skillmoat grant ${name}\` to see its scripts`,
  });
}
