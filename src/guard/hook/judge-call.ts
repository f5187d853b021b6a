import { existsSync } from 'node:fs';
import type { HookDecision, ToolCall } from '../../agents/hook-events.ts';
import type { Act } from '../../grant/decision/act.ts';
import { decide, decisionOn, type Decision } from '../../grant/decision/decide.ts';
import { isOutside } from '../../grant/decision/paths.ts';
import { destroys } from '../../programs/acts.ts';
import { createCallSite, type CallSite } from '../acts/call-site.ts';
import { servedBy } from '../acts/served-skill.ts';
import { actsOfTool } from '../acts/tool-call.ts';
import type { Question } from '../session/entries.ts';
import { newTraces } from '../session/traces.ts';
import { againstClosed } from '../trial-bounds.ts';
import { recordCall } from '../trial-record.ts';
import { activationsBy, refusalAmong } from './activations.ts';
import type { HookInvocation } from './invocation.ts';
import { callFingerprint, putToUser } from './questions.ts';
import { scriptAct } from './script-acts.ts';
import { launchersOf, situationOf } from './situation.ts';

const onlyUserAnswers = {
  verdict: 'deny',
  class: 'user-only',
  reason:
    "Only the user may send a code, so while one is open no call may repeat it or send input to an agent's session",
} as const;

const mayInstall = /\b(?:p?npm|yarn|bun|uv|venv)\b/;

/** Decides on one tool call, and activates any skill that it invokes or reads. */
export async function judgeCall(hook: HookInvocation, call: ToolCall): Promise<HookDecision | undefined> {
  const { context, event, conversation } = hook;
  const site = createCallSite(context, event.cwd ?? context.cwd, event.transcript, conversation.traces);
  const shell = call.kind === 'shell' ? await import('../acts/shell.ts') : undefined;
  const line = call.kind === 'shell' ? await shell!.readCall(site, hook.adapter, call) : undefined;
  const seen = line?.acts ?? actsOfTool(site, call);
  const codes = [...conversation.openCodes.keys()];
  if (codes.length > 0 && (await import('../acts/shell.ts')).mayTypeCode(call, line, codes))
    return putToUser(hook, call, [decisionOn([onlyUserAnswers])!], { arrivals: [] });

  await hook.refresh();
  if (event.turn) hook.bind(event.turn);
  const found = await activationsBy(hook, call, seen, line);
  const refusal = refusalAmong(found, conversation.answered);
  // A subagent's preloaded skills are only checked here. They join the conversation when it starts.
  // One of a served skill's other files brings no instructions either.
  const served = found.activations.length > 0 ? servedBy(call) : undefined;
  const joins = call.kind !== 'subagent' && served?.instructions !== false;
  const how = found.merelyRead ? { read: true } : { byModel: true };
  const arrivals = joins ? hook.arrivalsOf(found.activations, event.turn, how) : [];
  const skills = conversation.skillsIn(event.turn, event.subagent, arrivals);

  const scripts: Question['scripts'] = [];
  const commands = line && shell!.commandsOf(site, line, skills, launchersOf(hook));
  const acts = commands?.acts ?? seen;
  for (const run of commands?.scripts ?? []) {
    const act = await scriptAct(hook, site, run);
    acts.push(act);
    if (act.concern && !act.confirmed) scripts.push({ id: run.skill.id, path: act.path, sha256: act.sha256 });
  }
  const fingerprint = acts.some(isDestructive) ? await callFingerprint(hook, call) : undefined;
  // Loading a served skill is reading it, which is always permitted.
  const decision = decide(served ? [] : acts, { ...situationOf(hook, site, call.tool, skills), fingerprint });
  const otherWork = againstOtherWork(commands?.otherPrograms ?? [], hook.run?.onlyForScripts);
  const decisions = [hook.run?.trial && againstClosed(hook.run.trial, acts), refusal, decision ?? otherWork].filter(
    (each) => each !== undefined,
  );
  const stakes = { arrivals, scripts, stopsActivation: refusal !== undefined };
  const answer = decisions.length > 0 ? await putToUser(hook, call, decisions, stakes) : undefined;
  if (hook.run?.trial) recordCall(hook.run.folder, event.callId, call, acts, answer?.reason);
  if (!answer) hook.admit(arrivals);
  if (skills.length > 0 && answer?.verdict !== 'deny') keepTraces(hook, site, answer ? [] : acts);
  if (line && skills.length > 0 && !answer && mayInstall.test(call.argument)) {
    const { noteInstalls } = await import('../skills/own-packages.ts');
    await noteInstalls(
      context,
      event.cwd ?? context.cwd,
      line.steps.map(({ command }) => command),
      skills,
    );
  }
  return answer;
}

function againstOtherWork(programs: string[], onlyForScripts: string[] = []): Decision | undefined {
  const program = programs.find((each) => onlyForScripts.includes(each));
  if (program === undefined) return undefined;
  return decisionOn([
    { verdict: 'deny', reason: `This run may start \`${program}\` only for its skills' approved scripts` },
  ]);
}

function isDestructive(act: Act): boolean {
  return act.kind === 'script' ? act.acts.some(isDestructive) : act.kind === 'program' && destroys(act.act);
}

function keepTraces({ conversation }: HookInvocation, { traces, places }: CallSite, permitted: Act[]): void {
  for (const act of permitted) {
    const isWrite = act.kind === 'path' && act.access === 'write' && act.loss !== 'delete';
    if (isWrite && isOutside(act.path, places) && !existsSync(act.path)) traces.created.push(act.path);
  }
  const added = newTraces(conversation.traces, traces);
  if (added) conversation.record({ type: 'traces', ...added });
}
