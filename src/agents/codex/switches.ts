import { basename, dirname, join, resolve } from 'node:path';
import { isInside, realPath } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { mappingOf, stringOf } from '../../text/record.ts';
import { agentHome } from '../folders.ts';
import type { SwitchReader } from '../switches.ts';
import { codex } from './adapter.ts';
import { codexTable } from './settings.ts';

export const codexSwitches: SwitchReader = {
  async offIn(context, scope) {
    const own = scope.kind === 'project' ? join(scope.root, codex.home.folder) : agentHome(context, codex);
    const isInScope = (path: string) => [scope.sharedFolder, own].some((home) => isInside(realPath(home), path));
    const said = new Map<string, boolean>();
    for (const { name, path, enabled } of await switchEntries(context)) {
      if (name !== undefined) said.set(name, enabled);
      else if (path && isInScope(path)) said.set(basename(dirname(path)), enabled);
    }
    return [...said].flatMap(([name, enabled]) => (enabled ? [] : name));
  },
  async here(context) {
    const entries = await switchEntries(context);
    return (name, folder) => {
      const file = entries.length > 0 && realPath(join(folder, manifestName));
      return entries.findLast((entry) => entry.name === name || entry.path === file)?.enabled === false ? 'off' : 'on';
    };
  },
};

/** One `[[skills.config]]` entry. `path` is a SKILL.md, with links resolved. */
interface CodexSwitch {
  name?: string;
  path?: string;
  enabled: boolean;
}

/** Codex's switches in order; a later one beats an earlier one. It reads none from a project's settings. */
export async function switchEntries(context: Context): Promise<CodexSwitch[]> {
  const { config } = await codexTable(context, 'skills');
  return Array.isArray(config) ? config.map((entry) => readCodexSwitch(context, entry)) : [];
}

export function readCodexSwitch(context: Context, entry: unknown): CodexSwitch {
  const { name, path, enabled } = mappingOf(entry);
  const absolute = (written: string) =>
    resolve(
      agentHome(context, codex),
      written.replace(/^~(?=\/)/, () => context.home),
    );
  return {
    name: stringOf(name),
    path: typeof path === 'string' ? realPath(absolute(path)) : undefined,
    enabled: enabled !== false,
  };
}
