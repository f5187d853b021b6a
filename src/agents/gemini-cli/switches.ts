import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { asList, asText, mappingOf } from '../../text/record.ts';
import { settingsMentioning } from '../formats/json-settings.ts';
import type { SwitchReader } from '../switches.ts';
import { geminiSettingsFiles } from './settings.ts';

export const geminiSwitches: SwitchReader = {
  async offIn(context, scope) {
    return [...(await switchedOffBy(context, scope.kind === 'project' ? scope.root : undefined)).keys()];
  },
  async here(context) {
    const off = await switchedOffBy(context, context.cwd);
    return (name) => (off.has(name.toLowerCase()) ? 'off' : 'on');
  },
};

export const disabledIn = (settings: Settings) => asList(mappingOf(settings.skills).disabled).map(asText);

/** By a skill's name in lower case, the strongest file that lists it. The lists add up, so none can switch a skill on. */
export async function switchedOffBy(context: Context, project: string | undefined): Promise<Map<string, string>> {
  const layers = await settingsMentioning(context, geminiSettingsFiles(context, project), '"disabled"');
  return new Map(layers.flatMap(({ file, values }) => disabledIn(values).map((name) => [name.toLowerCase(), file])));
}
