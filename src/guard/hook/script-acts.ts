import { readFileSync } from 'node:fs';
import { dynamic } from '../../grant/capability.ts';
import type { Act, ScriptAct } from '../../grant/decision/act.ts';
import type { ActKind } from '../../programs/acts.ts';
import { readSkillRecord } from '../../trust/skill-record.ts';
import { pathAct, type CallSite } from '../acts/call-site.ts';
import { locate } from '../acts/locate.ts';
import { projectNames } from '../acts/project-packages.ts';
import type { ScriptRun } from '../acts/scripts.ts';
import type { HookInvocation } from './invocation.ts';
import { quickSha256 } from './quick-hash.ts';

/** A run of a script, with the acts that a scan of this very content found. */
export async function scriptAct(hook: HookInvocation, site: CallSite, run: ScriptRun): Promise<ScriptAct> {
  const { skill, path, sandboxed, given = [] } = run;
  const sha256 = await quickSha256(readFileSync(run.copy ?? `${skill.folder}/${path}`));
  // By name too, for the worktree's copy of a run's skill. Any other namesake goes by its folder's path.
  const mounted = hook.run?.skills.find(({ name, folder }) => folder === skill.folder || name === skill.name);
  const forRun =
    mounted?.scripts?.includes(path) && mounted.files.some((file) => file.path === path && file.sha256 === sha256);
  const confirmed = forRun || readSkillRecord(hook.context, skill.id).scripts?.[path] === sha256;

  const known = skill.scripts?.[path];
  const isCurrent = known ? known.sha256 === sha256 : confirmed;
  const scanned = isCurrent ? known : (await hook.lookUpAgain(skill)).scripts?.[path];
  const { acts, concern } = scanned?.sha256 === sha256 ? scanned : { acts: [], concern: 'was not scanned' };
  const found = acts.flatMap((capability) => actOf(site, capability));
  return { kind: 'script', skill: skill.folder, path, sha256, sandboxed, confirmed, concern, acts: found, given };
}

function actOf(site: CallSite, capability: string): Act[] {
  const [kind, ...rest] = capability.split(':');
  const value = rest.join(':');
  const { project, home } = site.places;
  if (kind === 'host') return [{ kind, host: value, by: 'program' }];
  if (kind === 'read' || kind === 'write')
    return value === dynamic ? [] : [pathAct(site, kind, locate(value, project, home), 'program')];
  const act = { kind: rest[0] as ActKind, command: rest.slice(1).join(':') };
  if (act.kind !== 'run-package') return [{ kind: 'program', act }];
  const name = act.command.split(' ').at(-1)!;
  return projectNames(name, site.cwd, project) ? [] : [{ kind: 'program', act: { ...act, package: name } }];
}
