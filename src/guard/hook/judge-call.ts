import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Act } from '../../grant/decision/act.ts';
import { decide, type Decision } from '../../grant/decision/decide.ts';
import { packagePath } from '../../package.ts';
import { oneLine } from '../../text/printable.ts';
import { shellWord } from '../../text/wording.ts';
import { createCallSite } from '../acts/call-site.ts';
import { commandsOf, type ScriptRun } from '../acts/scripts.ts';
import { servedBy } from '../acts/served-skill.ts';
import type { ShellLine } from '../acts/shell-line.ts';
import { actsOfTool, commandLineOf, subjectOf } from '../acts/tool-call.ts';
import { guardHome, launcherPath } from '../folders.ts';
import { runHome } from '../run-settings.ts';
import type { Arrival } from '../session/conversation.ts';
import { readSkillRecord } from '../skills/skill-record.ts';
import type { Activation } from '../skills/snapshot.ts';
import type { Reply } from './event.ts';
import { askingMarker } from './turns.ts';
import { touch, type Watch } from './watch.ts';

/** Decides on one tool call, and activates any skill that it invokes or reads. */
export async function judgeCall(watch: Watch): Promise<Reply> {
  const { context, event, conversation } = watch;
  const site = createCallSite(context, event.cwd ?? context.cwd, event.transcript);
  const text = commandLineOf(event);
  const line = text === undefined ? undefined : (await import('../acts/shell-line.ts')).readLine(site, text);
  const acts = line?.acts ?? actsOfTool(site, event);

  if (!watch.isEmpty) await watch.refresh();
  if (event.turn) watch.bind(event.turn);
  const { activations, merelyRead } = await activationsBy(watch, acts, line);
  const refusal = refusalAmong(activations, merelyRead, conversation.answered);
  // A subagent's preloaded skills are only checked here. They join the conversation when it starts.
  // One of a served skill's other files brings no instructions either.
  const served = activations.length > 0 ? servedBy(event) : undefined;
  const joins = event.tool !== 'Agent' && served?.instructions !== false;
  const arrivals = joins ? watch.arrivalsOf(activations, event.turn, merelyRead) : [];
  const skills = conversation.skillsIn(event.turn, event.subagent, arrivals);

  const launchers = launchersOf(watch);
  if (line) {
    const commands = commandsOf(site, line, skills, launchers);
    acts.push(...commands.acts);
    for (const run of commands.scripts) acts.push(await scriptAct(watch, run));
  }
  const situation = {
    tool: event.tool,
    skills,
    places: site.places,
    answered: conversation.answered,
    launcher: shellWord(launchers[0]!),
  };
  // Loading a served skill is reading it, which is always permitted.
  const decisions = [refusal, decide(served ? [] : acts, situation)].filter((decision) => decision !== undefined);
  if (decisions.length > 0) return answer(watch, decisions, arrivals, refusal !== undefined);
  watch.admit(arrivals);
  return undefined;
}

async function activationsBy(
  watch: Watch,
  acts: Act[],
  line: ShellLine | undefined,
): Promise<{ activations: Activation[]; merelyRead: boolean }> {
  const { tool, input } = watch.event;
  if (tool === 'Skill')
    return {
      activations: await watch.check({ names: [String(input.skill).trim().replace(/^\//, '')] }),
      merelyRead: false,
    };
  if (tool === 'Agent' && typeof input.subagent_type === 'string')
    return { activations: await watch.check({ subagent: input.subagent_type }), merelyRead: false };
  const served = servedBy(watch.event)?.name;
  if (served) return { activations: await watch.check({ served }), merelyRead: false };

  const merelyRead = watch.agent === 'claude-code';
  const opened =
    line?.steps.flatMap((step) => step.opened) ??
    (tool === 'Read' ? acts.flatMap((act) => (act.kind === 'path' ? act.path : [])) : []);
  const present = watch.conversation.skillsIn(watch.event.turn, watch.event.subagent);
  const folders = opened
    .filter((path) => basename(path).toLowerCase() === 'skill.md')
    .map(dirname)
    .filter((folder) => !present.some((skill) => skill.folder === folder && (merelyRead || skill.turn === 'own')));
  return { activations: folders.length > 0 ? await watch.check({ folders }) : [], merelyRead };
}

/** Someone may be reading a changed skill in order to edit it, so in Claude Code a mere read of one is only asked about. */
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

async function scriptAct({ context, run }: Watch, { skill, path, sandboxed }: ScriptRun): Promise<Act> {
  const sha256 = (await import('../../files/hash.ts')).sha256(readFileSync(`${skill.folder}/${path}`));
  const mounted = run?.skills.find(({ folder }) => folder === skill.folder);
  const forRun =
    mounted?.scripts?.includes(path) && mounted.files.some((file) => file.path === path && file.sha256 === sha256);
  const approved = forRun || readSkillRecord(context, skill.id).scripts?.[path] === sha256;
  return { kind: 'script', skill: skill.folder, path, sha256, approved, sandboxed };
}

/** The ways to start this very Skillmoat. A denial names the first. */
function launchersOf({ context, run }: Watch): string[] {
  const folders = [run && runHome(context), context.env.SKILLMOAT_GUARD_HOME, guardHome(context)];
  return [
    ...folders.flatMap((folder) => (folder ? launcherPath(folder, 'skillmoat') : [])),
    packagePath('dist/skillmoat.cjs'),
  ];
}

function answer(watch: Watch, decisions: Decision[], arrivals: Arrival[], stopsActivation: boolean): Reply {
  const { event } = watch;
  const asks = watch.canAsk && decisions.every(({ verdict }) => verdict === 'ask');
  const reason = decisions.map((decision) => decision.reason).join(' ');
  const skills = [...new Set(decisions.flatMap((decision) => decision.skills))];
  const kind = asks ? 'asked' : stopsActivation ? 'refused' : 'denied';
  watch.log({ event: kind, skills, tool: event.tool, subject: subjectOf(event), reason });
  if (asks && event.call) {
    const keys = decisions.flatMap((decision) => decision.keys);
    watch.conversation.record({ type: 'asked', call: event.call, keys, skills, arrivals });
    touch(dirname(askingMarker(watch)), basename(askingMarker(watch)));
  }
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: asks ? 'ask' : 'deny',
      permissionDecisionReason: `Skillmoat: ${reason}`,
    },
  };
}
