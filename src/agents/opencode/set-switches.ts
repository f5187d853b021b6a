import { existsSync } from 'node:fs';
import { join } from 'node:path';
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
import { denierOf, skillRules, skillTable } from './switches.ts';

export const setOpenCodeSwitches: SwitchWriter = async (context, targets, enabled, edit) => {
  const strongest = (files: string[]) => files.findLast((file) => existsSync(file)) ?? files[0]!;
  const root = findProjectRoot(context);
  const files = {
    project: strongest([root, join(root, openCode.home.folder)].flatMap(settingsFilesIn)),
    global: strongest(settingsFilesIn(agentHome(context, openCode))),
  };
  const rules = { project: await skillRules(context, root), global: await skillRules(context, undefined) };

  const edits = targets.map(({ skill: { name }, scope, isGone }) => {
    const denier = denierOf(rules[scope], name);
    const file = files[scope];
    const isOwn = denier?.file === file && denier.pattern === name;
    if (!enabled) return { file, name, action: 'deny', changed: !denier };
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
      const table = skillTable(settings);
      if (typeof settings.permission === 'string') settings.permission = { '*': settings.permission };
      for (const { name, action } of own) setNested(table, [name], action);
      setNested(settings, ['permission', 'skill'], Object.keys(table).length > 0 ? table : undefined);
    };
    await editJson(context, file, change, edit);
  }
  return edits.map(({ file, changed }) => ({ file, changed }));
};
