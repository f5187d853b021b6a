import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { HookDecision, ToolCall } from '../../agents/hook-events.ts';
import type { Act } from '../../grant/decision/act.ts';
import { decide, type Decision } from '../../grant/decision/decide.ts';
import { packagePath } from '../../package.ts';
import { oneLine } from '../../text/printable.ts';
import { shellWord } from '../../text/wording.ts';
import { readSkillRecord } from '../../trust/skill-record.ts';
import { createCallSite } from '../acts/call-site.ts';
import { commandsOf, type ScriptRun } from '../acts/scripts.ts';
import { servedBy } from '../acts/served-skill.ts';
import type { ShellLine } from '../acts/shell-line.ts';
import { actsOfTool } from '../acts/tool-call.ts';
import { guardHome, launcherPath } from '../folders.ts';
import { runHome } from '../run-settings.ts';
import type { Arrival } from '../session/conversation.ts';
import type { Activation } from '../skills/snapshot.ts';
import { touch, type HookInvocation } from './invocation.ts';
import { askingMarker } from './turns.ts';

/** Decides on one tool call, and activates any skill that it invokes or reads. */
export async function judgeCall(hook: HookInvocation, call: ToolCall): Promise<HookDecision | undefined> {
  const { context, event, conversation } = hook;
  const site = createCallSite(context, event.cwd ?? context.cwd, event.transcript);
  const line = call.kind === 'shell' ? (await import('../acts/shell-line.ts')).readLine(site, call.line) : undefined;
  const acts = line?.acts ?? actsOfTool(site, call);

  if (!hook.isEmpty) await hook.refresh();
  if (event.turn) hook.bind(event.turn);
  const { activations, merelyRead } = await activationsBy(hook, call, acts, line);
  const refusal = refusalAmong(activations, merelyRead, conversation.answered);
  // A subagent's preloaded skills are only checked here. They join the conversation when it starts.
  // One of a served skill's other files brings no instructions either.
  const served = activations.length > 0 ? servedBy(call) : undefined;
  const joins = call.kind !== 'subagent' && served?.instructions !== false;
  const arrivals = joins ? hook.arrivalsOf(activations, event.turn, merelyRead) : [];
  const skills = conversation.skillsIn(event.turn, event.subagent, arrivals);

  const launchers = launchersOf(hook);
  if (line) {
    const commands = commandsOf(site, line, skills, launchers);
    acts.push(...commands.acts);
    for (const run of commands.scripts) acts.push(await scriptAct(hook, run));
  }
  const situation = {
    tool: call.tool,
    skills,
    places: site.places,
    answered: conversation.answered,
    launcher: shellWord(launchers[0]!),
  };
  // Loading a served skill is reading it, which is always permitted.
  const decisions = [refusal, decide(served ? [] : acts, situation)].filter((decision) => decision !== undefined);
  if (decisions.length > 0) return answer(hook, call, decisions, arrivals, refusal !== undefined);
  hook.admit(arrivals);
  return undefined;
}

async function activationsBy(
  hook: HookInvocation,
  call: ToolCall,
  acts: Act[],
  line: ShellLine | undefined,
): Promise<{ activations: Activation[]; merelyRead: boolean }> {
  if (call.kind === 'skill') return { activations: await hook.check({ names: [call.name] }), merelyRead: false };
  if (call.kind === 'subagent' && call.definition)
    return { activations: await hook.check({ subagent: call.definition }), merelyRead: false };
  const served = servedBy(call)?.name;
  if (served) return { activations: await hook.check({ served }), merelyRead: false };

  const merelyRead = !hook.adapter.hook.loadsSkillsByReading;
  const opened =
    line?.steps.flatMap((step) => step.opened) ??
    (call.kind === 'read' ? acts.flatMap((act) => (act.kind === 'path' ? act.path : [])) : []);
  const present = hook.conversation.skillsIn(hook.event.turn, hook.event.subagent);
  const folders = opened
    .filter((path) => basename(path).toLowerCase() === 'skill.md')
    .map(dirname)
    .filter((folder) => !present.some((skill) => skill.folder === folder && (merelyRead || skill.turn === 'own')));
  return { activations: folders.length > 0 ? await hook.check({ folders }) : [], merelyRead };
}

/** Someone may be reading a changed skill in order to edit it, so a mere read of one is only asked about. */
function refusalAmong(activations: Activation[], merelyRead: boolean, answered: Set<string>): Decision | undefined {
  const refused = activations.filter(({ refusal }) => refusal);
  if (refused.length > 0) {
    const reason = oneLine(refused.map(({ refusal }) => refusal).join(' '), 2000);
    return { verdict: merelyRead ? 'ask' : 'deny', reason, skills: refused.map(({ skill }) => skill.name), keys: [] };
  }
  const { name, unconfirmed } =
    activations.find(({ skill }) => skill.unconfirmed && !answered.has(skill.unconfirmed.key))?.skill ?? {};
  if (!name || !unconfirmed || merelyRead) return undefined;
  const remedy = `To permit it for good, the user can run \`skillmoat grant ${shellWord(name)} --current\`.`;
  return {
    verdict: 'ask',
    reason: oneLine(`The skill ${name} ${unconfirmed.reason}. ${remedy}`),
    skills: [name],
    keys: [unconfirmed.key],
  };
}

async function scriptAct({ context, run }: HookInvocation, { skill, path, sandboxed }: ScriptRun): Promise<Act> {
  const sha256 = (await import('../../files/hash.ts')).sha256(readFileSync(`${skill.folder}/${path}`));
  const mounted = run?.skills.find(({ folder }) => folder === skill.folder);
  const forRun =
    mounted?.scripts?.includes(path) && mounted.files.some((file) => file.path === path && file.sha256 === sha256);
  const approved = forRun || readSkillRecord(context, skill.id).scripts?.[path] === sha256;
  return { kind: 'script', skill: skill.folder, path, sha256, approved, sandboxed };
}

/** The ways to start this very Skillmoat. A denial names the first. */
function launchersOf({ context, run }: HookInvocation): string[] {
  const folders = [run && runHome(context), context.env.SKILLMOAT_GUARD_HOME, guardHome(context)];
  return [
    ...folders.flatMap((folder) => (folder ? launcherPath(folder, 'skillmoat') : [])),
    packagePath('dist/skillmoat.cjs'),
  ];
}

function answer(
  hook: HookInvocation,
  call: ToolCall,
  decisions: Decision[],
  arrivals: Arrival[],
  stopsActivation: boolean,
): HookDecision {
  const { event } = hook;
  const asks = hook.canAsk && decisions.every(({ verdict }) => verdict === 'ask');
  const reason = decisions.map((decision) => decision.reason).join(' ');
  const skills = [...new Set(decisions.flatMap((decision) => decision.skills))];
  const kind = asks ? 'asked' : stopsActivation ? 'refused' : 'denied';
  hook.log({ event: kind, skills, tool: call.tool, subject: call.subject, reason });
  if (asks && event.callId) {
    const keys = decisions.flatMap((decision) => decision.keys);
    hook.conversation.record({ type: 'asked', call: event.callId, keys, skills, arrivals });
    touch(dirname(askingMarker(hook)), basename(askingMarker(hook)));
  }
  return { verdict: asks ? 'ask' : 'deny', reason };
}
