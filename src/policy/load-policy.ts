import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SkillmoatError, unless } from '../error.ts';
import { isInside, readText, realPath } from '../files/read.ts';
import type { Context, Environment } from '../settings/context.ts';
import { foldersUpToGitRoot } from '../settings/project-root.ts';
import { teamPolicyName, type Policy, type PolicyLayer } from './policy.ts';

export const policyName = 'skillmoat.json';
const largestPolicy = 4 * 1024 ** 2;
/** Left out of the policy that a server sends with a run, which may only tighten the runner's own. */
const looseningKeys = { waivers: undefined, permissionMode: undefined, autoApproveCostUsd: undefined };

/**
 * The machine's, the team's and the user's policy, and the project's if a root is given. A package of a monorepo is
 * also held to the policy of each folder above it, as far as the git root.
 */
export async function loadPolicy(context: Context, projectRoot?: string): Promise<Policy> {
  const layers: PolicyLayer[] = [];
  for (const place of policyPlaces(context, projectRoot)) {
    const text = readPolicyText(place.path);
    if (text === undefined) continue;
    const { parsePolicy, parseTeamPolicy } = await import('./parse-policy.ts');
    // A team's file is only a copy of what its admins set, so no refusal sends anyone to it.
    if (place.layer === 'team') layers.push({ ...parseTeamPolicy(place.path, text), ...place, path: teamPolicyName });
    else layers.push({ ...parsePolicy(place.path, text), ...place });
  }
  const ofRun = context.env.SKILLMOAT_TEAM_DIR && readPolicyText(join(context.env.SKILLMOAT_TEAM_DIR, policyName));
  if (!ofRun) return layers;
  const team = (await import('./parse-policy.ts')).parseTeamPolicy(teamPolicyName, ofRun);
  return [...layers, { ...team, ...looseningKeys, layer: 'team', path: teamPolicyName }];
}

/** Where the layers of policy would be, whether or not they exist. A run's team policy never changes, and is left out. */
export function policyPaths(context: Context, projectRoot?: string): string[] {
  return policyPlaces(context, projectRoot).map(({ path }) => path);
}

function policyPlaces(context: Context, projectRoot?: string): Pick<PolicyLayer, 'layer' | 'path'>[] {
  const projects = projectRoot ? foldersUpToGitRoot({ cwd: projectRoot, home: context.home }).toReversed() : [];
  const [top] = projects;
  // A repository's agent settings can set variables, so a file of its own never counts for more than the project's.
  const layerOf = (folder: string) =>
    top && top !== realPath(context.home) && isInside(top, realPath(resolve(folder)))
      ? ('project' as const)
      : ('machine' as const);
  return [
    ...machineFolders(context).map((folder) => ({ layer: layerOf(folder), path: join(folder, policyName) })),
    { layer: 'team', path: teamPolicyPath(context) },
    { layer: 'user', path: join(context.folders.config, policyName) },
    ...projects.map((folder) => ({ layer: 'project' as const, path: join(folder, policyName) })),
  ];
}

/** The variables that add layers. Neither a run's profile nor a repository's settings may replace them. */
export function policyVariables({ SKILLMOAT_MACHINE_DIR = '', SKILLMOAT_TEAM_DIR = '' }: Environment) {
  return { SKILLMOAT_MACHINE_DIR, SKILLMOAT_TEAM_DIR };
}

/** Where the policy last heard from the team's server is kept. */
export function teamPolicyPath(context: Context): string {
  return join(context.folders.state, 'team-policy.json');
}

/** `SKILLMOAT_MACHINE_DIR` adds a folder. It cannot replace the system's, or a user could switch that policy off. */
function machineFolders({ env }: Context): string[] {
  const system =
    process.platform === 'win32' ? join(env.ProgramData ?? 'C:\\ProgramData', 'skillmoat') : '/etc/skillmoat';
  return env.SKILLMOAT_MACHINE_DIR ? [system, env.SKILLMOAT_MACHINE_DIR] : [system];
}

/** A cloned project could make its policy a link to a device that never ends. */
export function readPolicyText(path: string): string | undefined {
  const stats = unless(['ENOTDIR'], () => statSync(path, { throwIfNoEntry: false }));
  if (stats && !(stats.isFile() && stats.size <= largestPolicy))
    throw new SkillmoatError('invalid_settings', `${path} is not a file of at most 4 MB`);
  return stats && readText(path);
}
