import { hasCode } from '../../error.ts';
import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { mappingOf } from '../../text/record.ts';

export interface SettingsLayer {
  file: string;
  values: Settings;
}

/**
 * Those of an agent's files of JSON with comments that mention a word, so that the parser is seldom loaded. A broken one
 * is a warning: it must not stop a report on skills.
 */
export async function settingsMentioning(context: Context, files: string[], word: string): Promise<SettingsLayer[]> {
  const layers = [];
  for (const file of new Set(files)) {
    const text = readText(file)?.trim();
    if (!text?.includes(word)) continue;
    const { parseSettings } = await import('../../settings/settings-file.ts');
    try {
      layers.push({ file, values: parseSettings(file, text) });
    } catch (error) {
      if (!hasCode(error, 'invalid_settings')) throw error;
      context.warn(error.message);
    }
  }
  return layers;
}

/** One key's value in each of these files that sets it. */
export async function settingIn(context: Context, files: string[], key: string) {
  const layers = await settingsMentioning(context, files, key);
  return layers.flatMap(({ file, values }) => (values[key] === undefined ? [] : { file, value: values[key] }));
}

/** Sets a value at any depth, or with `undefined` takes it out, along with each object that this leaves empty. */
export function setNested(settings: Settings, [key, ...rest]: string[], value: unknown): void {
  const inner = rest.length > 0 ? { ...mappingOf(settings[key!]) } : undefined;
  if (inner) setNested(inner, rest, value);
  const kept = inner ? (Object.keys(inner).length > 0 ? inner : undefined) : value;
  if (kept === undefined) delete settings[key!];
  else settings[key!] = kept;
}
