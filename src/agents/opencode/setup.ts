import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readText } from '../../files/read.ts';
import { shortPath } from '../../files/short-path.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { editFile, type Settings, type SettingsFormat } from '../../settings/edit-file.ts';
import { editJson } from '../../settings/edit-json.ts';
import { asList, asText, mappingOf, parseJson } from '../../text/record.ts';
import { setNested, settingsMentioning } from '../formats/json-settings.ts';
import { hookCommand, hookFault } from '../hook-command.ts';
import { cannotStart, type HookPlace, type HookSetup } from '../setup.ts';
import { openCode } from './adapter.ts';
// oxlint-disable-next-line import/default
import pluginSource from './plugin.js?raw';
import { settingsVariable } from './run-settings.ts';
import { isSwitchedOn, openCodeSettingsFiles } from './settings.ts';

const pluginName = 'skillmoat-hook.js';
const settingsLine = /^const \{ launcher, remedy \} = (.*);$/m;
const wholeText: SettingsFormat = { parse: (_path, text) => ({ text }), patch: (_text, _was, now) => asText(now.text) };

/** The user's plugin is found by its folder. An administrator's must be listed in the machine's settings. */
export const openCodeSetup: HookSetup = {
  async register(context, place, launcher, dryRun) {
    const path = pluginPath(place);
    const write = (plugin: Settings) => void (plugin.text = launcher ? pluginText(launcher, place.managed) : '');
    const list = (settings: Settings) => {
      const [listed, url] = [asList(settings.plugin), pathToFileURL(path).href];
      if (listed.includes(url) === (launcher !== undefined)) return;
      const plugins = launcher ? [...listed, url] : listed.filter((each) => each !== url);
      setNested(settings, ['plugin'], plugins.length > 0 ? plugins : undefined);
    };
    const isListed = place.managed && (await editJson(context, place.file, list, { dryRun }));
    return (await editFile(context, path, wholeText, write, { dryRun })) || isListed;
  },

  /** OpenCode passes over a plugin that does not load without a word, so only the very text that we write counts. */
  async problems(context, place) {
    const hint = `run \`skillmoat guard on${place.managed ? ' --managed' : ''}\``;
    const path = pluginPath(place);
    const text = readText(path) ?? '';
    const launcher = asText(mappingOf(parseJson(settingsLine.exec(text)?.[1] ?? '')).launcher);
    if (text !== pluginText(launcher, place.managed))
      return [{ reason: `${shortPath(context, path)} is not this version's plugin, and OpenCode may skip it`, hint }];
    if (place.managed) {
      const [machine] = await settingsMentioning(context, [place.file], pluginName);
      if (!asList(machine?.values.plugin).includes(pathToFileURL(path).href))
        return [{ reason: `${place.file} does not list the plugin`, hint }];
    }
    if (hookFault(context, hookCommand(launcher, openCode.id, 'note'), ['cmd']))
      return [{ reason: 'the hook does not start, so every tool call is refused', hint }];
    const isPure = isSwitchedOn(context.env.OPENCODE_PURE);
    return isPure ? [{ reason: 'OPENCODE_PURE is set, so OpenCode loads no plugin', hint: 'unset it' }] : [];
  },

  /** OpenCode downloads these after the plugin has had its one chance to put commands in their place. */
  async gaps(context) {
    const layers = await settingsMentioning(context, openCodeSettingsFiles(context, context.cwd), '"urls"');
    const last = layers.findLast(({ values }) => Array.isArray(mappingOf(values.skills).urls));
    if (!last || asList(mappingOf(last.values.skills).urls).length === 0) return [];
    return [`the load-time commands of \`skills.urls\`, set in ${shortPath(context, last.file)}`];
  },

  async forRun({ env }, { launcher, readable }) {
    // Beside the launcher, the agent cannot change it.
    const path = join(dirname(launcher), pluginName);
    writeAtomically(path, pluginText(launcher, false), { durable: false });
    const settings = settingsVariable(env, (own) => {
      own.plugin = [...asList(own.plugin), pathToFileURL(path).href];
      for (const folder of readable) setNested(own, ['permission', 'external_directory', join(folder, '*')], 'allow');
    });
    return { args: [], env: { ...settings, OPENCODE_PURE: 'false' } };
  },
};

const pluginPath = ({ file, managed }: HookPlace) => (managed ? join(dirname(file), pluginName) : file);

function pluginText(launcher: string, managed: boolean): string {
  const settings = JSON.stringify({ launcher, remedy: cannotStart('its launcher', managed) });
  return pluginSource.replace("JSON.parse('SETTINGS')", () => settings);
}
