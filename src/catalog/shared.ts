import { basename, join } from 'node:path';
import { agentFolders, type Agent } from '../agents/agents.ts';
import { claudeCode } from '../agents/claude-code/adapter.ts';
import { mergedSetting, readClaudeSettings } from '../agents/claude-code/settings.ts';
import { codexSwitches } from '../agents/codex/settings.ts';
import { switchableAgents, type SwitchableAgent } from '../agents/disabled.ts';
import { agentHome } from '../agents/folders.ts';
import { realPath } from '../files/read.ts';
import { packagePath } from '../package.ts';
import { globalScope, projectScope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { foldersUpToGitRoot } from '../settings/project-root.ts';
import { manifestName, type Manifest } from '../skill/manifest/manifest.ts';
import { childCandidates } from './candidates.ts';
import type { Candidate, Loader, Reading, Root } from './model.ts';

/** These folders at each level up to the repository's root, nearest first. Those in the home folder are the user's. */
export function projectRoots(context: Context, names: string[]): Root[] {
  const home = realPath(context.home);
  return foldersUpToGitRoot(context)
    .filter((folder) => folder !== home)
    .flatMap((folder) => names.map((name): Root => ({ path: join(folder, name), origin: 'project' })));
}

/** Project, nearest folder first; then user; then bundled. */
export function sharedRoots(context: Context): Root[] {
  return [
    ...projectRoots(context, ['.agents/skills', '.claude/skills']),
    { path: join(context.home, '.agents/skills'), origin: 'user' },
    { path: join(agentHome(context, claudeCode), 'skills'), origin: 'user' },
    { path: packagePath('skills'), origin: 'bundled' },
  ];
}

/** The loader of runs, the bridge and MCP. A skill is disabled if one of these agents has it switched off. */
export async function sharedLoader(
  context: Context,
  switchesOf: readonly SwitchableAgent[] = switchableAgents,
): Promise<Loader> {
  const claude = switchesOf.includes('claude-code') ? readClaudeSettings(context, context.cwd) : [];
  const overrides = mergedSetting(claude, 'skillOverrides');
  const codex = switchesOf.includes('codex') ? await codexSwitches(context) : [];
  return {
    roots: sharedRoots(context),
    candidates: childCandidates,
    read(candidate, manifest) {
      const reading = readPlainly(candidate, manifest);
      const override = (overrides.get(basename(candidate.path)) ?? overrides.get(reading.name))?.value;
      const file = codex.length > 0 && realPath(join(candidate.path, manifestName));
      const offForCodex = codex.findLast(({ name, path }) => name === reading.name || path === file)?.enabled === false;
      if (override === 'off' || offForCodex) reading.disabled = 'it is switched off';
      if (override === 'user-invocable-only') reading.modelInvocable = false;
      if (override === 'name-only') reading.description = '';
      return reading;
    },
  };
}

/** Any other agent: its own folders, read as the specification says, with the project first. */
export function plainLoader(context: Context, agent: Agent): Loader {
  const scopes = [projectScope(context), globalScope(context)].filter(
    (scope, _, [, user]) => scope === user || scope.root !== user!.root,
  );
  return {
    roots: scopes.flatMap((scope) =>
      agentFolders(context, scope, agent).map((path): Root => ({
        path,
        origin: scope.kind === 'project' ? 'project' : 'user',
      })),
    ),
    candidates: childCandidates,
    read: readPlainly,
  };
}

/** A skill is valid if it has frontmatter with a description. A name that cannot be typed as one word gives way to the folder's. */
function readPlainly({ path }: Candidate, manifest: Manifest): Reading {
  const folder = basename(path);
  const name =
    manifest.name && /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.:-]{0,127}$/u.test(manifest.name) ? manifest.name : folder;
  const fault = manifest.problems.findLast(({ codexRejects }) => codexRejects)?.message;
  return {
    name,
    aliases: [folder],
    rejected: folder.startsWith('.') ? 'its folder starts with a dot' : manifest.description ? undefined : fault,
    modelInvocable: !manifest.disableModelInvocation,
    userInvocable: manifest.userInvocable,
    listing: `- ${name}: ${manifest.description}\n`,
  };
}
