import type { Environment } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { parseSettings } from '../../settings/settings-file.ts';

const variable = 'OPENCODE_CONFIG_CONTENT';

/** The variable that gives one process settings above the user's and the project's, changed from what `env` has. */
export function settingsVariable(env: Environment, change: (settings: Settings) => void): Record<string, string> {
  const settings = parseSettings(variable, env[variable] ?? '');
  change(settings);
  return { [variable]: JSON.stringify(settings) };
}
