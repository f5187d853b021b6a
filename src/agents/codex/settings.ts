import { join } from 'node:path';
import { hasCode } from '../../error.ts';
import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { mappingOf } from '../../text/record.ts';
import { agentHome } from '../folders.ts';
import { codex } from './adapter.ts';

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
