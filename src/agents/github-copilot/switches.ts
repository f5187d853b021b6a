import type { Context } from '../../settings/context.ts';
import { asList, asText } from '../../text/record.ts';
import { settingIn } from '../formats/json-settings.ts';
import type { SwitchReader } from '../switches.ts';
import { copilotProjectFiles, copilotUserFiles } from './settings.ts';

export const copilotSwitches: SwitchReader = {
  offIn: async (context, { kind, root }) => [
    ...(await disabledInCopilot(context, kind === 'project' ? root : undefined)).keys(),
  ],
  async here(context) {
    const disabled = await disabledInCopilot(context, context.cwd);
    return (name) => (disabled.has(name) ? 'off' : 'on');
  },
};

/** The names that are switched off in a folder or, without one, everywhere. Each has the last file that says so. */
export async function disabledInCopilot(context: Context, folder: string | undefined): Promise<Map<string, string>> {
  const files = [...copilotUserFiles(context), ...(folder ? copilotProjectFiles(context, folder) : [])];
  const lists = await settingIn(context, files, 'disabledSkills');
  return new Map(lists.flatMap(({ file, value }) => asList(value).map((name) => [asText(name), file] as const)));
}
