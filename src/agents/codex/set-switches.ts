import { join } from 'node:path';
import { realPath } from '../../files/read.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { editToml } from '../../settings/edit-toml.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { mappingOf } from '../../text/record.ts';
import type { SwitchWriter } from '../switches.ts';
import { codexConfigPath } from './settings.ts';
import { readCodexSwitch } from './switches.ts';

/** A switch names the file, since a name would also switch off other projects' skills. */
export const setCodexSwitches: SwitchWriter = async (context, targets, enabled, edit) => {
  const file = codexConfigPath(context);
  let changed: boolean[] = [];
  const change = (settings: Settings) => {
    const skills = mappingOf(settings.skills);
    const written: unknown[] = Array.isArray(skills.config) ? skills.config : [];
    let entries = written.map((entry) => ({ entry, ...readCodexSwitch(context, entry) }));
    changed = targets.map(({ skill, isGone }) => {
      const path = realPath(join(skill.path, manifestName));
      const applies = (entry: (typeof entries)[number]) =>
        entry.path === path || (!isGone && entry.name === skill.name);
      if ((entries.findLast(applies)?.enabled ?? true) === enabled) return false;
      if (enabled) entries = entries.filter((entry) => !applies(entry));
      else entries.push({ entry: { path, enabled }, path, enabled });
      return true;
    });
    if (!changed.includes(true)) return;
    if (entries.length > 0) skills.config = entries.map(({ entry }) => entry);
    else delete skills.config;
    if (Object.keys(skills).length > 0) settings.skills = skills;
    else delete settings.skills;
  };
  if (targets.length > 0) await editToml(context, file, change, edit);
  return changed.map((each) => ({ file, changed: each }));
};
