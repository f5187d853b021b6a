import { SkillmoatError } from '../../error.ts';
import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { editJson } from '../../settings/edit-json.ts';
import { asList } from '../../text/record.ts';
import { settingIn } from '../formats/json-settings.ts';
import type { SwitchWriter } from '../switches.ts';
import { copilotProjectFiles, copilotUserFiles } from './settings.ts';
import { disabledInCopilot } from './switches.ts';

/** Even a project's skill is switched off in the user's settings, since `copilot -p` ignores a repository's list. */
export const setCopilotSwitches: SwitchWriter = async (context, targets, enabled, edit) => {
  const [config, file] = copilotUserFiles(context);
  const [shared, local] = copilotProjectFiles(context, context.cwd);
  const names = targets.flatMap(({ skill, isGone }) => (isGone ? [] : skill.name));
  if (names.length === 0) return targets.map(() => ({ file, changed: false }));
  if (enabled) await refuseIfShared(context, shared, names);

  const before = await disabledInCopilot(context, enabled ? context.cwd : undefined);
  const change = (settings: Settings) => {
    const listed = asList(settings.disabledSkills);
    const kept = enabled
      ? listed.filter((name) => !names.includes(name as string))
      : [...new Set([...listed, ...names])];
    if (kept.length !== listed.length) settings.disabledSkills = kept.length > 0 ? kept : undefined;
  };
  const listing = (await settingIn(context, [config, local], 'disabledSkills')).map((each) => each.file);
  for (const path of enabled ? [file, ...listing] : [file]) await editJson(context, path, change, edit);

  for (const { skill, scope } of targets)
    if (!enabled && scope === 'project' && !before.has(skill.name))
      context.warn(`GitHub Copilot switches by name alone, so it loads no ${skill.name} in other projects either`);
  return targets.map(({ skill }) => ({
    file: before.get(skill.name) ?? file,
    changed: before.has(skill.name) === enabled,
  }));
};

/** No other file can overrule the repository's list. */
async function refuseIfShared(context: Context, file: string, names: string[]): Promise<void> {
  const [shared] = await settingIn(context, [file], 'disabledSkills');
  const name = names.find((each) => asList(shared?.value).includes(each));
  if (name)
    throw new SkillmoatError('shared_setting', `${file} switches ${name} off for everyone in this repository`, {
      hint: 'take it out of disabledSkills there',
    });
}
