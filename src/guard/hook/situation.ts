import { namesOfTool } from '../../agents/formats/apply-patch.ts';
import type { ActiveSkill } from '../../grant/decision/active-skill.ts';
import type { Situation } from '../../grant/decision/situation.ts';
import { packagePath } from '../../package.ts';
import { layerForbidding } from '../../policy/policy.ts';
import { shellWord } from '../../text/wording.ts';
import type { CallSite } from '../acts/call-site.ts';
import { guardHome, launcherPath } from '../folders.ts';
import { runHome } from '../run-settings.ts';
import type { Snapshot } from '../skills/snapshot.ts';
import type { HookInvocation } from './invocation.ts';

export function situationOf(
  hook: HookInvocation,
  { places }: CallSite,
  tool: string,
  skills: (Snapshot & ActiveSkill)[],
): Situation {
  const { conversation, event } = hook;
  const layers = skills.flatMap(({ policy }) => policy?.forbidding ?? []);
  return {
    toolNames: namesOfTool(tool),
    skills,
    places,
    typed: conversation.typedIn(event.turn, event.subagent),
    answered: conversation.answered,
    forbiddenIn: (capability) => (layers.length > 0 ? layerForbidding(layers, capability)?.path : undefined),
    launcher: shellWord(launchersOf(hook)[0]!),
  };
}

/** The ways to start this very Skillmoat. A denial names the first. */
export function launchersOf({ context, run }: HookInvocation): string[] {
  const folders = [run && runHome(context), context.env.SKILLMOAT_GUARD_HOME, guardHome(context)];
  return [
    ...folders.flatMap((folder) => (folder ? launcherPath(folder, 'skillmoat') : [])),
    packagePath('dist/skillmoat.cjs'),
  ];
}
