import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { isInside } from '../../files/read.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { editJson } from '../../settings/edit-json.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { groupBy } from '../../text/order.ts';
import { agentHome, machineFolder } from '../folders.ts';
import { setNested } from '../formats/json-settings.ts';
import { managedSwitch, type SwitchWriter } from '../switches.ts';
import { openCode } from './adapter.ts';
import { settingsFilesIn } from './settings.ts';
import { denierOf, skillRules, byPattern } from './switches.ts';

export const setOpenCodeSwitches: SwitchWriter = async (context, targets, enabled, edit) => {
  const strongest = (files: string[]) => files.findLast((file) => existsSync(file)) ?? files[0]!;
  const root = findProjectRoot(context);
  const files = {
    project: [root, join(root, openCode.home.folder)].flatMap(settingsFilesIn),
    global: [agentHome(context, openCode), join(context.home, openCode.home.folder)].flatMap(settingsFilesIn),
  };
  const rules = { project: await skillRules(context, root), global: await skillRules(context, undefined) };

  const edits = targets.map(({ skill: { name }, scope, isGone }) => {
    const denier = denierOf(rules[scope], name);
    const file = strongest(files[scope]);
    const isOwn = denier?.file === file && denier.pattern === name;
    const asks = rules[scope].some((rule) => rule.file === file && rule.pattern === name && rule.action === 'ask');
    if (!enabled)
      return { file: asks ? fileAfter(file, files[scope], name) : file, name, action: 'deny', changed: !denier };
    if (isGone || !denier) return { file, name, changed: isOwn };
    if (isInside(machineFolder(context, openCode), denier.file)) throw managedSwitch(denier.file, name);
    // A pattern or another file may still deny it once its own rule is gone.
    const others = rules[scope].filter((rule) => rule !== denier);
    const isStillOff = !isOwn || denierOf(others, name) || (scope === 'project' && denierOf(rules.global, name));
    return { file, name, action: isStillOff ? 'allow' : undefined, changed: true };
  });

  const changes = edits.filter(({ changed }) => changed);
  for (const [file, own] of groupBy(changes, (each) => each.file)) {
    const change = (settings: Settings) => {
      if (typeof settings.permission === 'string') settings.permission = byPattern(settings.permission);
      const table = byPattern(byPattern(settings.permission).skill);
      for (const { name, action } of own) setNested(table, [name], action);
      setNested(settings, ['permission', 'skill'], Object.keys(table).length > 0 ? table : undefined);
    };
    await editJson(context, file, change, edit);
  }
  return edits.map(({ file, changed }) => ({ file, changed }));
};

/** A stronger file overrules the user's own rule and leaves it there, to hold again after `enable`. */
function fileAfter(file: string, files: string[], name: string): string {
  const next = files[files.indexOf(file) + 1];
  if (next) return next;
  throw new SkillmoatError('own_setting', `${file} has a rule of your own for ${name}`, {
    hint: 'change it to "deny" there',
  });
}
