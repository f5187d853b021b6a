import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readFolder, readText } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Context } from '../../settings/context.ts';
import type { Settings } from '../../settings/edit-file.ts';
import { parseSettings } from '../../settings/settings-file.ts';
import { asList, mappingOf } from '../../text/record.ts';
import { agentHome } from '../folders.ts';
import { setNested } from '../formats/json-settings.ts';
import { setOurHooks } from '../formats/registration.ts';
import type { HookedRun } from '../setup.ts';
import { geminiCli } from './adapter.ts';
import { geminiHooks, hookName } from './hook-table.ts';
import { trustFile } from './settings.ts';

/** The run has its own of these, and Gemini CLI replaces or locks the others as it starts. */
const neverLinked = /^((settings|trustedFolders)\.json|projects\.json.*|history)$/;
/** A headless run adds to these folders, so it gets a link to each of their entries. */
const opened = ['.agents', '.agents/skills', '.gemini/commands', '.gemini/policies'];

/**
 * Gemini CLI takes no settings for one process, so the process gets a home of its own: links to the user's sign-in,
 * skills and transcripts, and a copy of their settings with our hooks. Returns the variables that point at it.
 */
export function makeRunHome(
  context: Context,
  home: string,
  { launcher, headless, readable }: Partial<HookedRun> & Pick<HookedRun, 'headless' | 'readable'>,
): Record<string, string> {
  const own = agentHome(context, geminiCli);
  mkdirSync(join(own, 'tmp'), { recursive: true });
  const link = (below: string) => {
    const [from, to] = [join(dirname(own), below), join(home, below)];
    if (below !== '.gemini' && !(headless && opened.includes(below))) {
      if (existsSync(from)) symlinkSync(from, to);
      return;
    }
    mkdirSync(to, { recursive: true, mode: 0o700 });
    for (const { name } of readFolder(from)) if (!neverLinked.test(name)) link(`${below}/${name}`);
  };
  for (const name of ['.gemini', '.agents', '.env']) link(name);

  const file = join(own, 'settings.json');
  const settings = parseSettings(file, readText(file)?.trim() ?? '');
  setOurHooks(file, settings, geminiHooks(launcher));
  const { disabled } = mappingOf(settings.hooksConfig);
  settings.hooksConfig = { enabled: true, disabled: asList(disabled).filter((name) => name !== hookName) };
  addToList(settings, ['context', 'includeDirectories'], readable);
  if (headless) setNested(settings, ['security', 'folderTrust', 'enabled'], true);
  writeAtomically(join(home, '.gemini/settings.json'), JSON.stringify(settings), { durable: false, mode: 0o600 });
  if (!headless) {
    // Or it would ask whether to trust the folder of the skill that the user has just approved.
    const trusted = parseSettings(trustFile(context), readText(trustFile(context))?.trim() ?? '');
    for (const folder of readable) trusted[folder] = 'TRUST_FOLDER';
    writeAtomically(join(home, '.gemini/trustedFolders.json'), JSON.stringify(trusted), {
      durable: false,
      mode: 0o600,
    });
  }
  // It reads its settings before `--skip-trust` counts. So it runs our hooks, and obeys none of the repository's settings.
  const distrust = { GEMINI_CLI_TRUST_WORKSPACE: '', GEMINI_RESTRICTED_MODE: '' };
  return { [geminiCli.home.variable!]: home, GEMINI_CLI_TRUSTED_FOLDERS_PATH: '', ...(headless && distrust) };
}

export function addToList(settings: Settings, [group, key]: [string, string], items: string[]): void {
  setNested(settings, [group, key], [...asList(mappingOf(settings[group])[key]), ...items]);
}
