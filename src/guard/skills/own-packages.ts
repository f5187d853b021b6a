import { posix, relative, resolve, sep } from 'node:path';
import { isInside, realPath } from '../../files/read.ts';
import type { Command } from '../../programs/shell/command.ts';
import type { Context } from '../../settings/context.ts';
import { changingGrants, readSkillRecord, writeSkillRecord } from '../../trust/skill-record.ts';

/** Installs what a manifest lists, or makes an environment for it. With any other word, it may install something else. */
const manifestInstall =
  /^(?:(?:npm|pnpm|yarn|bun) (?:install|i|ci)(?: --(?:silent|no-audit|no-fund|ignore-scripts|omit=dev|production|frozen-lockfile))*(?: --prefix (?<prefix>\S+))?|uv (?:sync|venv)|python3? -m venv \.?venv)$/;
const leftByInstall = /^(?:node_modules\/|\.?venv\/|package-lock\.json|pnpm-lock\.yaml|(?:yarn|bun|uv)\.lock)$/;

/** Notes each folder of an active skill in which a permitted line installs that skill's own packages. */
export async function noteInstalls(
  context: Context,
  cwd: string,
  commands: readonly Command[],
  skills: readonly { id: string; folder: string }[],
): Promise<void> {
  for (const { words, assignments, folder: moved } of commands) {
    const match = assignments.length === 0 && manifestInstall.exec(words.map(({ value }) => value).join(' '));
    if (!match) continue;
    const paths = [moved, match.groups?.prefix ?? ''].map((path) => path.replace(/^~(?=\/)/, context.home));
    const place = realPath(resolve(cwd, ...paths));
    for (const { id, folder } of skills.filter((skill) => isInside(skill.folder, place)))
      await changingGrants(context, () => {
        const record = readSkillRecord(context, id);
        const inner = relative(folder, place).replaceAll(sep, '/') || '.';
        writeSkillRecord(context, id, {
          ...record,
          installsSeen: [...new Set([...(record.installsSeen ?? []), inner])],
        });
      });
  }
}

/** Whether a path that joined a skill is what an install that the guard saw leaves behind. A folder's ends in `/`. */
export function isFromSeenInstall(installsSeen: readonly string[] = [], path: string): boolean {
  const name = posix.basename(path) + (path.endsWith('/') ? '/' : '');
  return installsSeen.includes(posix.dirname(path)) && leftByInstall.test(name);
}
