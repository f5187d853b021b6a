import { basename } from 'node:path';
import type { SwitchPosition, SwitchReader } from '../switches.ts';
import { mergedSetting, readClaudeSettings } from './settings.ts';

const positions: SwitchPosition[] = ['off', 'user-invocable-only', 'name-only'];

export const claudeSwitches: SwitchReader = {
  async offIn(context, scope) {
    const settings = readClaudeSettings(context, scope.kind === 'project' ? scope.root : undefined);
    return [...mergedSetting(settings, 'skillOverrides')].flatMap(([name, { value }]) => (value === 'off' ? name : []));
  },
  async here(context) {
    const overrides = mergedSetting(readClaudeSettings(context, context.cwd), 'skillOverrides');
    return (name, folder) => {
      const override = overrides.get(basename(folder)) ?? overrides.get(name);
      return positions.find((position) => position === override?.value) ?? 'on';
    };
  },
};
