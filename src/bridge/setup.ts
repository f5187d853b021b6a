import { mkdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeCode } from '../agents/claude-code/adapter.ts';
import {
  bridgeFolder,
  bridgeListings,
  bridgeOptionNames,
  bridgePluginId,
  bridgeProgramHome,
  bridgeStatus,
  type BridgeOptions,
  type BridgeStatus,
} from '../agents/claude-code/bridge-status.ts';
import { warnIfIgnored } from '../agents/claude-code/settings.ts';
import { agentHome } from '../agents/folders.ts';
import { SkillmoatError, unless, usageError } from '../error.ts';
import { exclusively } from '../files/exclusively.ts';
import { isInside, readFolder, readText } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { installRuntime } from '../guard/setup/runtime.ts';
import { packagePath } from '../package.ts';
import type { Context } from '../settings/context.ts';
import type { Settings } from '../settings/edit-file.ts';
import { editJson } from '../settings/edit-json.ts';
import { mappingOf } from '../text/record.ts';

/** The manifest comes last: until it is there, Claude Code loads none of the rest. */
const modFiles = ['hooks/register.js', 'hooks/hooks.json', '.claude-plugin/plugin.json'];

export interface BridgeOnOptions {
  /** Options to change. The rest keep their values. */
  options?: Partial<BridgeOptions>;
  dryRun?: boolean;
}

/**
 * Installs or renews the bridge for the user. It runs from its own copy of Skillmoat, so it outlives an upgrade and a
 * cleared npx cache.
 *
 * @example await bridgeOn(context, { options: { injectCatalog: false } });
 */
export async function bridgeOn(
  context: Context,
  { options = {}, dryRun }: BridgeOnOptions = {},
): Promise<BridgeStatus> {
  const unknown = Object.keys(options).find((name) => !bridgeOptionNames.some((known) => known === name));
  if (unknown !== undefined)
    throw usageError(`"${unknown}" is not an option of the bridge`, `the options are ${bridgeOptionNames.join(', ')}`);
  const folder = ownFolder(context);
  if (dryRun) return bridgeStatus(context);

  await alone(context, async () => {
    const copy = (await installRuntime(context, bridgeProgramHome(context))).folder;
    const firstMade = mkdirSync(dirname(folder), { recursive: true });
    if (firstMade) writeAtomically(madeNote(context), firstMade);
    await editOwnSettings(context, Object.keys(options).length > 0, (settings) => {
      removeEntry(settings, 'enabledPlugins');
      if (Object.keys(options).length === 0) return;
      const configs = mappingOf(settings.pluginConfigs);
      const own = mappingOf(configs[bridgePluginId]);
      settings.pluginConfigs = {
        ...configs,
        [bridgePluginId]: { ...own, options: { ...mappingOf(own.options), ...options } },
      };
    });
    const listings = bridgeListings(context);
    rmSync(listings, { recursive: true, force: true });
    const program = { node: process.execPath, entry: join(copy, 'dist/bridge.cjs'), listings };
    writeAtomically(join(folder, 'program.json'), `${JSON.stringify(program, null, 2)}\n`);
    for (const file of modFiles) writeAtomically(join(folder, file), readFileSync(packagePath('dist/mod', file)));
  });
  return bridgeStatus(context);
}

/** Removes the bridge, its copy of Skillmoat, its options and the folders that were made only for it. */
export async function bridgeOff(context: Context, { dryRun }: { dryRun?: boolean } = {}): Promise<BridgeStatus> {
  const folder = ownFolder(context);
  if (dryRun) return bridgeStatus(context);
  await alone(context, async () => {
    const firstMade = readText(madeNote(context));
    for (const path of [join(folder, '.claude-plugin'), folder, bridgeProgramHome(context)])
      rmSync(path, { recursive: true, force: true });
    await editOwnSettings(context, false, (settings) => {
      removeEntry(settings, 'enabledPlugins');
      removeEntry(settings, 'pluginConfigs');
    });
    for (let above = dirname(folder); firstMade && isInside(firstMade, above); above = dirname(above))
      unless(['ENOENT', 'ENOTEMPTY', 'EEXIST', 'ENOTDIR'], () => rmdirSync(above));
  });
  return bridgeStatus(context);
}

function alone(context: Context, change: () => Promise<void>): Promise<void> {
  context.progress('Changing the bridge');
  // Not `bridge`: the state and data folders may be one, and whatever lies among claims is deleted as a dead one.
  return exclusively(join(context.folders.state, 'bridge-claims'), change, { progress: context.progress });
}

/** Names the topmost of the folders that were made to hold the bridge. */
const madeNote = (context: Context) => join(bridgeProgramHome(context), 'made-folder');

function ownFolder(context: Context): string {
  const folder = bridgeFolder(context);
  // Claude Code writes the types and the `tsconfig.json`, and a draft that a crash left starts with its file's name.
  const ours = [...modFiles, '.claude-plugin/types', '.claude-plugin/.gitignore', 'program.json', 'tsconfig.json'];
  const paths = readFolder(folder).flatMap((entry) =>
    entry.isDirectory() ? readFolder(join(folder, entry.name)).map(({ name }) => `${entry.name}/${name}`) : entry.name,
  );
  if (paths.some((path) => !path.endsWith('.DS_Store') && !ours.some((own) => path.startsWith(own)))) {
    throw new SkillmoatError('folder_in_use', `${folder} holds files that are not the bridge's`, {
      hint: 'move them, then try again',
    });
  }
  return folder;
}

/** Settings that say nothing of the bridge are not even parsed, so a broken file does not stand in its way. */
async function editOwnSettings(context: Context, needed: boolean, change: (settings: Settings) => void): Promise<void> {
  const path = join(agentHome(context, claudeCode), 'settings.json');
  if (needed || readText(path)?.includes(bridgePluginId)) await editJson(context, path, change);
  if (needed) warnIfIgnored(context, [path]);
}

function removeEntry(settings: Settings, key: string): void {
  const entries = mappingOf(settings[key]);
  if (!(bridgePluginId in entries)) return;
  delete entries[bridgePluginId];
  if (Object.keys(entries).length === 0) delete settings[key];
}
