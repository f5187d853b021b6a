import { join, resolve } from 'node:path';
import { hasCode } from '../../error.ts';
import { readText, realPath } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { mappingOf, stringOf } from '../../text/record.ts';
import { agentHome } from '../folders.ts';
import { codex } from './adapter.ts';

/** One `[[skills.config]]` entry. `path` is a SKILL.md, with links resolved. */
export interface CodexSwitch {
  name?: string;
  path?: string;
  enabled: boolean;
}

export function codexConfigPath(context: Context): string {
  return join(agentHome(context, codex), 'config.toml');
}

/** A top-level table of Codex's settings. A broken file is a warning: it must not stop a report on skills. */
export async function codexTable(context: Context, name: string): Promise<Record<string, unknown>> {
  const file = codexConfigPath(context);
  const text = readText(file);
  if (!text || !new RegExp(`^[ \\t[]*["']?${name}\\b`, 'm').test(text)) return {};
  const { parseToml } = await import('../../settings/edit-toml.ts');
  try {
    return mappingOf(parseToml(file, text)[name]);
  } catch (error) {
    if (!hasCode(error, 'invalid_settings')) throw error;
    context.warn(error.message);
    return {};
  }
}

/** Codex's switches in order; a later one beats an earlier one. It reads none from a project's settings. */
export async function codexSwitches(context: Context): Promise<CodexSwitch[]> {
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
