import { join } from 'node:path';
import { agentById, agentFolders, sharedSkillsFolder, type Agent } from '../agents/agents.ts';
import { childCandidates, projectRoots, whyUnread } from '../agents/candidates.ts';
import { agentHome } from '../agents/folders.ts';
import { readPlainly } from '../agents/formats/plain-skill.ts';
import type { Loader, Root } from '../agents/loader.ts';
import { adapters } from '../agents/registry.ts';
import type { SwitchReader } from '../agents/switches.ts';
import { statOf } from '../files/read.ts';
import { packagePath } from '../package.ts';
import { accountScope } from '../project/account-scope.ts';
import { globalScope, projectScope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { enclosingFolders } from '../settings/project-root.ts';

/** `.agents/skills` and the folders of the driven agents that do not read it. Project, nearest first; then user; then bundled. */
export function sharedRoots(context: Context): Root[] {
  const apart = adapters.filter(({ id }) => agentById(id)?.shared === false);
  const userFolders = [
    join(context.home, sharedSkillsFolder),
    ...apart.map((adapter) => join(agentHome(context, adapter), 'skills')),
  ];
  return [
    ...projectRoots(
      context,
      [sharedSkillsFolder, ...apart.map(({ id }) => agentById(id)!.projectFolder)],
      enclosingFolders(context),
    ),
    ...userFolders.map((path): Root => ({ path, origin: 'user' })),
    { path: packagePath('skills'), origin: 'bundled' },
  ];
}

/** The loader of runs, the bridge and MCP. A skill is disabled if one of these has it switched off. */
export async function sharedLoader(context: Context, switches: SwitchReader[]): Promise<Loader> {
  const lookups = await Promise.all(switches.map((reader) => reader.here(context)));
  return {
    roots: sharedRoots(context),
    accountFolder: accountScope(context).sharedFolder,
    isShared: true,
    candidates: childCandidates,
    read(candidate, manifest) {
      const reading = readPlainly(candidate, manifest);
      const positions = lookups.map((switchOf) => switchOf(reading.name, candidate.path));
      if (positions.includes('off')) reading.disabled = 'it is switched off';
      if (positions.includes('user-invocable-only')) reading.modelInvocable = false;
      if (positions.includes('name-only')) reading.description = '';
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
      agentFolders(context, scope, agent)
        .filter((path) => !(agent.sharesOnlyInProject && scope.kind === 'global' && path === scope.sharedFolder))
        .map((path): Root => ({
          path,
          origin: scope.kind === 'project' ? 'project' : 'user',
        })),
    ),
    candidates: (root) =>
      childCandidates(root).map((found) =>
        agent.ignoresLinks && statOf(found.path)?.isSymbolicLink() ? { ...found, unseen: whyUnread.folderLink } : found,
      ),
    read: readPlainly,
  };
}
