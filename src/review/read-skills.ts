import { installedPlugins } from '../project/installed-plugins.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import type { Limits } from '../skill/limits.ts';
import { loadedTargets, targetsAt, type ScanTarget } from './scan-targets.ts';

/** A skill's files, or why they could not be read. */
export interface ReadSkill {
  path: string;
  bundle?: Bundle;
  problem?: string;
}

/** Reads each skill at these paths once, as it is asked for. With no paths, each that an agent would load. */
export async function* readSkills(
  context: Context,
  paths: readonly string[],
  limits: Limits,
): AsyncGenerator<ReadSkill> {
  const seen = new Set<string>();
  const plugins = installedPlugins(context).map(({ path }) => path);
  for (const path of paths.length > 0 ? paths : [undefined]) {
    let found = 0;
    const targets =
      path === undefined ? loadedTargets(context, limits, plugins) : targetsAt(context, path, limits, plugins);
    for await (const target of targets) {
      found++;
      context.progress(`Scanning ${target.path}`);
      if (seen.has(target.path)) continue;
      seen.add(target.path);
      yield await readTarget(target);
    }
    if (found === 0 && paths.length > 1) context.warn(`${path} holds no skill`);
  }
}

async function readTarget(target: ScanTarget): Promise<ReadSkill> {
  const { path } = target;
  try {
    return { path, bundle: await target.read() };
  } catch (error) {
    // Ours and the system's errors have a code. Any other is a fault, and must not pass for an unreadable skill.
    if (!(error instanceof Error && 'code' in error)) throw error;
    return { path, problem: error.message };
  }
}
