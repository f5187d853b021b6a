import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { hasManifest } from '../agents/candidates.ts';
import { agentHome } from '../agents/folders.ts';
import { adapterOf, headlessOf, runtimeIds } from '../agents/registry.ts';
import { everyCatalog } from '../catalog/catalog.ts';
import type { CatalogSkill } from '../catalog/model.ts';
import { unless } from '../error.ts';
import { findProgram } from '../files/find-program.ts';
import { readFolder, realPath } from '../files/read.ts';
import { localTimeoutMs, tryGit } from '../git/git.ts';
import type { Context } from '../settings/context.ts';
import type { TrialSkill } from './versions.ts';

/** As deep as `plugins/marketplaces/MARKET/plugins/PLUGIN/skills/GROUP/SKILL`. */
const deepestInAgentHome = 8;

export function isCopyOf(versions: TrialSkill[], { name, realPath, manifest }: CatalogSkill): boolean {
  return versions.some(
    (own) => own.folder === realPath || [name, basename(realPath), manifest.name].includes(own.name),
  );
}

/** The folders of this machine from which a run could read these skills or their expected answers. */
export async function foldersWithCopies(context: Context, versions: TrialSkill[]): Promise<string[]> {
  const known = (await everyCatalog(context)).flatMap(({ skills, excluded }) => [...skills, ...excluded]);
  const copies = new Set([
    ...versions.flatMap(({ folder }) => folder ?? []),
    ...known.filter((skill) => isCopyOf(versions, skill)).map(({ realPath }) => realPath),
    ...keptByAgents(context, new Set(versions.map(({ name }) => name))),
  ]);
  const inGit = await Promise.all(Array.from(copies, (copy) => keptByGit(context, copy)));
  return [...new Set([...copies, ...inGit.flat()])];
}

/** An agent keeps copies that it does not load: of a marketplace, and of a plugin that is off or has been updated. */
function keptByAgents(context: Context, names: Set<string>): string[] {
  const below = (folder: string, depth: number, skipped?: RegExp): string[] =>
    (unless(['EACCES', 'EPERM'], () => readFolder(folder)) ?? []).flatMap((entry) => {
      if (!entry.isDirectory() || ['.git', 'node_modules'].includes(entry.name) || skipped?.test(entry.name)) return [];
      const path = join(folder, entry.name);
      if (names.has(entry.name) && hasManifest(path)) return path;
      return depth < deepestInAgentHome ? below(path, depth + 1) : [];
    });
  return runtimeIds.flatMap((id) =>
    below(realPath(agentHome(context, adapterOf(id))), 1, headlessOf(id).ownFiles.workingState),
  );
}

/** The history of the repository that a copy is in, and the same folder in its other worktrees. */
async function keptByGit({ env }: Context, copy: string): Promise<string[]> {
  if (!findProgram(env, 'git') || !existsSync(copy)) return [];
  const ask = async (...args: string[]) => {
    const { code, stdout } = await tryGit(args, { cwd: copy, env, timeoutMs: localTimeoutMs });
    return code === 0 ? stdout.toString().split('\n') : [];
  };
  const [history, prefix = ''] = await ask('rev-parse', '--git-common-dir', '--show-prefix');
  if (!history) return [];
  const worktrees = (await ask('worktree', 'list', '--porcelain')).flatMap(
    (line) => /^worktree (.+)/.exec(line)?.[1] ?? [],
  );
  return [resolve(copy, history), ...worktrees.map((worktree) => resolve(worktree, prefix))].map(realPath);
}
