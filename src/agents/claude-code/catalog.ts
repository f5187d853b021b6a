import { basename, join } from 'node:path';
import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { parseFrontmatter } from '../../skill/manifest/frontmatter.ts';
import { breaksFrontmatter } from '../../skill/manifest/problem.ts';
import { parseToolList } from '../../skill/manifest/tools.ts';
import { asText } from '../../text/record.ts';
import { childCandidates, entriesOf } from '../candidates.ts';
import { agentHome, machineFolder } from '../folders.ts';
import type { AgentCatalog, Loader, Root } from '../loader.ts';
import { claudeCode } from './adapter.ts';
import { claudePluginRoots, skillFolderPluginRoots } from './plugins.ts';
import { mergedSetting, readClaudeSettings, type ClaudeSettings } from './settings.ts';
import { unlistedSkills } from './unlisted.ts';

/** Claude Code cuts each skill's description and `when_to_use` to this many characters. */
const longestListing = claudeCode.longestListing!;
const firstLine = /[^\s#].*/;

export const claudeCatalog: AgentCatalog = { loader: claudeLoader, unlisted: unlistedSkills, preloadedBy };

/** The folders that Claude Code reads apart from plugins, strongest first: the user's skill beats the project's. */
export function claudeRoots(context: Context): Root[] {
  return [
    { path: join(machineFolder(context, claudeCode), '.claude/skills'), origin: 'enterprise' },
    { path: join(agentHome(context, claudeCode), 'skills'), origin: 'user' },
    ...foldersUpToGitRoot(context).map((folder): Root => ({ path: join(folder, '.claude/skills'), origin: 'project' })),
  ];
}

/** Those of the plugins that stand among its skills, where `add --plugin` puts them. */
export function claudeFolderPluginRoots(context: Context, settings = readClaudeSettings(context, context.cwd)): Root[] {
  return claudeRoots(context).flatMap(({ path }) => skillFolderPluginRoots(path, settings));
}

export function claudeLoader(context: Context, { plugins = true } = {}): Loader {
  const settings = readClaudeSettings(context, context.cwd);
  const overrides = mergedSetting(settings, 'skillOverrides');
  const own = claudeRoots(context);
  const fromPlugins = () => [...claudePluginRoots(context, settings), ...claudeFolderPluginRoots(context, settings)];
  return {
    roots: plugins ? [...own, ...fromPlugins()] : own,
    candidates: childCandidates,
    budget: listingBudget(context, settings),
    read({ root, path }, manifest) {
      const prefix = root.plugin ? `${root.plugin}:` : '';
      const name = prefix + basename(path);
      const override = root.plugin ? undefined : overrides.get(name);
      const dropped = manifest.problems.find(breaksFrontmatter);
      const fields = dropped ? undefined : manifest;
      const description = fields?.description ?? firstLine.exec(manifest.body)?.[0] ?? '';
      const shown = [description, fields?.whenToUse].filter(Boolean).join(' - ');
      const awaitsFiles = [fields?.fields.paths ?? []].flat().map(asText).join(', ') || undefined;
      return {
        name,
        aliases: fields?.name ? [prefix + fields.name] : [],
        description,
        disabled: override?.value === 'off' ? `it is switched off in ${override.file}` : undefined,
        modelInvocable: !fields?.disableModelInvocation && override?.value !== 'user-invocable-only',
        userInvocable: fields?.userInvocable,
        awaitsFiles,
        listing: awaitsFiles
          ? ''
          : override?.value === 'name-only'
            ? `- ${name}\n`
            : `- ${name}: ${shown.slice(0, longestListing)}\n`,
        warnings: [
          ...(dropped ? [`${dropped.message}, so it loads without any of its settings`] : []),
          ...(shown.length > longestListing ? ['its description is cut at 1,536 characters'] : []),
        ],
      };
    },
  };
}

/** The listing gets a share of the context window: 30,000 characters with the default share and models. */
function listingBudget(context: Context, settings: ClaudeSettings[]): number {
  const share = settings
    .map(({ values }) => values?.skillListingBudgetFraction)
    .findLast((value) => value !== undefined);
  const characters = Number(context.env.SLASH_COMMAND_TOOL_CHAR_BUDGET) || (Number(share) || 0.01) * 3_000_000;
  return Math.round(characters / 4);
}

function preloadedBy(context: Context, subagent: string): string[] {
  const homes = [
    ...foldersUpToGitRoot(context).map((folder) => join(folder, '.claude')),
    agentHome(context, claudeCode),
  ];
  for (const folder of homes.map((home) => join(home, 'agents'))) {
    for (const { name } of entriesOf(folder).filter((entry) => entry.name.endsWith('.md') && !entry.isDirectory())) {
      const { fields } = parseFrontmatter(readText(join(folder, name)) ?? '');
      if (fields.name === subagent) return parseToolList(fields.skills);
    }
  }
  return [];
}
