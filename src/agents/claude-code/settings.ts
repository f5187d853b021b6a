import { join } from 'node:path';
import { readText, realPath } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { mappingOf, parseStrictly } from '../../text/record.ts';
import { agentHome, machineFolder } from '../folders.ts';
import { claudeCode } from './adapter.ts';

/**
 * The settings files of a Claude Code started in a folder, weakest first; without a folder, those that hold everywhere.
 * Of the repository root's files, only the local one reaches into subfolders.
 */
export function claudeSettingsPaths(context: Context, folder: string | undefined): string[] {
  const inProject = (cwd: string) => [
    join(cwd, '.claude/settings.json'),
    join(cwd, '.claude/settings.local.json'),
    join(foldersUpToGitRoot({ cwd, home: context.home }).at(-1)!, '.claude/settings.local.json'),
  ];
  return [
    ...new Set([
      join(agentHome(context, claudeCode), 'settings.json'),
      ...(folder ? inProject(realPath(folder)) : []),
      join(machineFolder(context, claudeCode), 'managed-settings.json'),
    ]),
  ];
}

export interface ClaudeSettings {
  file: string;
  /** `undefined` if Claude Code ignores the file: it takes strict JSON only, with no comments. */
  values: Record<string, unknown> | undefined;
}

export function readClaudeSettings(context: Context, folder: string | undefined): ClaudeSettings[] {
  return claudeSettingsPaths(context, folder).flatMap((file) => {
    const text = readText(file);
    return text?.trim() ? [{ file, values: parseStrictly(text) }] : [];
  });
}

/** For after an edit that will have no effect. */
export function warnIfIgnored(context: Context, edited: readonly string[]): void {
  for (const { file, values } of readClaudeSettings(context, context.cwd)) {
    if (!values && edited.includes(file))
      context.warn(`Claude Code ignores all of ${file} until its comments and trailing commas are taken out`);
  }
}

/** One mapping of the settings, such as `skillOverrides`, merged over the files, with the file that decides each key. */
export function mergedSetting(settings: ClaudeSettings[], key: string): Map<string, { value: unknown; file: string }> {
  return new Map(
    settings.flatMap(({ file, values }) =>
      Object.entries(mappingOf(values?.[key])).map(([name, value]) => [name, { value, file }] as const),
    ),
  );
}

/** Claude Code's rule for reading all of a folder. Its path is a gitignore pattern. */
export function readRule(folder: string): string {
  return `Read(/${folder.replace(/[[\]*?]/g, '\\$&')}/**)`;
}

/**
 * Adds rules to the `--settings` among these arguments, of which Claude Code takes only one. `--allowedTools` will not
 * do for a path: it is cut at a space or comma that follows a `)`, and each piece is a rule.
 */
export function withPermitted(args: readonly string[], allow: readonly string[]): string[] {
  return withSettingsFlag(args, { permissions: { allow } });
}

/** Sets keys of the last `--settings` among these arguments. */
export function withSettingsFlag(args: readonly string[], settings: object): string[] {
  const at = args.lastIndexOf('--settings') + 1;
  return args.with(at, JSON.stringify({ ...(JSON.parse(args[at]!) as object), ...settings }));
}
