import { editJson } from '../../settings/edit-json.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { hooksFile } from '../folders.ts';
import { setNested } from '../formats/json-settings.ts';
import { managedSwitch, type SwitchWriter } from '../switches.ts';
import { geminiCli } from './adapter.ts';
import { projectSettings } from './settings.ts';
import { disabledIn, switchedOffBy } from './switches.ts';

export const setGeminiSwitches: SwitchWriter = async (context, targets, enabled, edit) => {
  const files = { project: projectSettings(findProjectRoot(context)), global: hooksFile(context, geminiCli, false) };
  const forAll = await switchedOffBy(context, undefined);
  const outcomes = targets.map(({ skill, scope, isGone }) => {
    const decider = forAll.get(skill.name.toLowerCase());
    if (enabled && !isGone && decider && decider !== files.global) throw managedSwitch(decider, skill.name);
    return { file: files[scope], changed: false };
  });

  for (const file of new Set(Object.values(files))) {
    // Either list keeps a skill off, so it is taken out of both.
    const concerned = [...targets.entries()].filter(
      ([, { scope, isGone }]) => files[scope] === file || (enabled && !isGone),
    );
    if (concerned.length === 0) continue;
    const change = (settings: Record<string, unknown>) => {
      for (const [index, { skill }] of concerned) {
        const listed = disabledIn(settings);
        const others = listed.filter((name) => name.toLowerCase() !== skill.name.toLowerCase());
        if ((others.length === listed.length) === enabled) continue;
        const names = enabled ? others : [...others, skill.name];
        setNested(settings, ['skills', 'disabled'], names.length > 0 ? names : undefined);
        outcomes[index] = { file, changed: true };
      }
    };
    await editJson(context, file, change, edit);
  }
  return outcomes;
};
