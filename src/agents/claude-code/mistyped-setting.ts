import type { Settings } from '../../settings/edit-file.ts';
import { isRecord } from '../../text/record.ts';

const shapes: [shape: string, fits: (value: unknown) => boolean, keys: string][] = [
  ['text', (value) => typeof value === 'string', 'model apiKeyHelper outputStyle'],
  ['a number', (value) => typeof value === 'number', 'cleanupPeriodDays'],
  ['true or false', (value) => typeof value === 'boolean', 'disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled'],
  ['an object', isRecord, 'env permissions enabledPlugins statusLine sandbox skillOverrides'],
  ['a list', Array.isArray, 'permissions.allow permissions.ask permissions.deny permissions.additionalDirectories'],
];

/** One value of the wrong type makes Claude Code ignore a whole settings file. These are the keys that people write by hand. */
export function mistypedSetting(settings: Settings): { key: string; shape: string } | undefined {
  for (const [shape, fits, keys] of shapes) {
    for (const key of keys.split(' ')) {
      const value = key.split('.').reduce<unknown>((at, name) => (isRecord(at) ? at[name] : undefined), settings);
      if (value !== undefined && !fits(value)) return { key, shape };
    }
  }
  return undefined;
}
