import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import { readBytes, readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import type { Change, Settings } from '../../settings/edit-file.ts';
import { editJson } from '../../settings/edit-json.ts';
import { editToml, parseToml } from '../../settings/edit-toml.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { isRecord, mappingOf, parseStrictly } from '../../text/record.ts';
import { holdsHooks } from '../folders.ts';
import { damageIn, ignoredFile, setOurHooks } from '../formats/registration.ts';
import type { GuardProblem, HookSetup } from '../setup.ts';
import { codex } from './adapter.ts';
import { hooksForRun } from './guarded-run.ts';
import { codexConfigPath, codexTable } from './settings.ts';
import { codexHookRoles, codexHooks, areHooksTrusted, recordTrust } from './trust.ts';

/** The user's hooks are in a JSON file, and an administrator's in a TOML file. */
export const codexSetup: HookSetup = {
  async register(context, { file, managed }, launcher, dryRun) {
    const change: Change = (settings, { madeHere }) => {
      setOurHooks(file, settings, codexHooks(launcher, managed));
      if (!managed) return;
      // Without this, a trusted project could switch every hook off.
      const features = mappingOf(settings.features);
      if (launcher) settings.features = { ...features, hooks: true };
      else if (!settings.hooks && madeHere && Object.keys(features).join() === 'hooks') delete settings.features;
    };
    if (managed) return editToml(context, file, change, { dryRun });
    const wouldChange = await editJson(context, file, change, { dryRun: true });
    // Codex would skip trusted hooks once their text has changed, so the trust is renewed or the text kept.
    const wasTrusted = wouldChange && launcher !== undefined && holdsHooks(file) && (await areHooksTrusted(context));
    const canRenew = wasTrusted && findProgram(context.env, codex.program) !== undefined;
    if (wasTrusted && !canRenew && readText(file)!.includes(launcher)) return false;
    if (dryRun) return wouldChange;
    const changed = await editJson(context, file, change);
    if (canRenew) await recordTrust(context, launcher);
    return changed;
  },

  async problems(context, place) {
    const { file, managed } = place;
    const settings = managed ? readToml(file) : parseStrictly(readText(file));
    if (!settings) return ignoredFile(context, place);
    if (!managed && readBytes(file)?.toString().startsWith('\ufeff'))
      return ignoredFile(context, place, 'starts with a byte order mark', 'save it as UTF-8 without one');
    return [
      ...damageIn(context, place, settings, codexHookRoles, codex),
      ...(managed ? [] : await switchedOff(context)),
    ];
  },

  trust: recordTrust,
  forRun: hooksForRun,
};

async function switchedOff(context: Context): Promise<GuardProblem[]> {
  const projects = await codexTable(context, 'projects');
  const folders = foldersUpToGitRoot(context);
  const trusted = folders.some((folder) => isRecord(projects[folder]) && projects[folder].trust_level === 'trusted');
  const files = [
    ...(trusted ? folders.map((folder) => join(folder, '.codex/config.toml')) : []),
    codexConfigPath(context),
  ];
  for (const file of files.filter(existsSync)) {
    const { features } = readToml(file) ?? {};
    if (!isRecord(features) || features.hooks === undefined) continue;
    if (features.hooks !== false) break;
    const hint = 'remove that key, or run `sudo skillmoat guard on --managed`, which it cannot switch off';
    return [{ reason: `features.hooks = false is set in ${file}`, hint }];
  }
  if (await areHooksTrusted(context)) return [];
  const hint = 'trust them in its /hooks screen, or run `skillmoat guard on --trust`';
  return [{ reason: 'Codex has not trusted the hooks yet, and skips them without a word', hint }];
}

function readToml(file: string): Settings | undefined {
  return unless(['invalid_settings'], () => parseToml(file, readText(file) ?? ''));
}
