import { join } from 'node:path';
import { readManifest } from '../agents/candidates.ts';
import type { HeadlessCommand, HeadlessTask, StreamSource, TaskSkill } from '../agents/headless.ts';
import { headlessOf, type AdapterId } from '../agents/registry.ts';
import { activationText } from '../catalog/activation.ts';
import { namesOf } from '../catalog/model.ts';
import { switchedOffIn } from '../catalog/switched-off.ts';
import { SkillmoatError } from '../error.ts';
import { isUnrestrictedShell } from '../grant/tools/tool-rule.ts';
import { layerRefusingRun } from '../policy/policy.ts';
import type { Context } from '../settings/context.ts';
import { oneLine } from '../text/printable.ts';
import type { Plan } from './plan/plan.ts';
import { isRequested } from './plan/roles.ts';

const headings = [
  ['attached', 'These skills are yours. Load one whenever it fits the work:'],
  ['offered', 'These skills may be relevant. Load one only if it helps:'],
] as const;

export function headlessCommandOf({ record }: Plan): Promise<HeadlessCommand> {
  return headlessOf(record.runtime).command();
}

/** What a plan asks of its agent. The context has the agent's working folder and environment. */
export function taskOf(
  context: Context,
  plan: Plan,
  mount: string,
  guard: { args: string[]; env: Record<string, string>; permittedCommands: string[] },
): HeadlessTask {
  const { record, worktree, skills, profileArgs } = plan;
  return {
    worktree,
    mount,
    skills,
    arguments: record.arguments,
    model: record.model ?? undefined,
    permissionMode: record.permissionMode,
    maxCostUsd: record.maxCostUsd ?? undefined,
    briefing: (refer) => briefing(plan, refer),
    invokedText: () =>
      skillTextOf(
        skills.find(({ via }) => via === 'invoked')!,
        record.arguments,
      ),
    declaredTools: declaredToolsOf(plan),
    barredSkills: async () => [
      ...(await barredSkills(context, plan.notRunnable, record.runtime)),
      ...(await switchedOff(context, plan)),
    ],
    permittedCommands: guard.permittedCommands,
    profileArgs,
    guardArgs: guard.args,
    guardEnv: guard.env,
  };
}

/** As in the user's own checkout: the worktree lacks settings that are not committed, and an agent may be made to ignore the rest. */
async function switchedOff(context: Context, { record, projectFolder, skills }: Plan): Promise<string[]> {
  const names = await switchedOffIn(context, record.runtime, join(record.repository, projectFolder));
  return names.filter((name) => !skills.some((skill) => skill.name === name));
}

/** With the tools that a grant adds to the list, since nobody could confirm those either. Any command at all must be declared. */
export function declaredToolsOf({ skills, record }: Plan): string[] {
  const requested = record.permissionMode === 'plan' ? [] : skills.filter(isRequested);
  const tools = requested.flatMap(({ folder, grant }) => [
    ...(readManifest(folder)?.allowedTools ?? []),
    ...(grant.tools ?? []).filter((tool) => !isUnrestrictedShell(tool)),
  ]);
  return [...new Set(tools)];
}

export function streamSourceOf({ skills, record, agentHome, prices }: Plan): StreamSource {
  return { skills, model: record.model ?? undefined, agentHome, prices };
}

function briefing({ instructions, skills, record }: Plan, refer: (skill: TaskSkill) => string): string {
  const sections = headings.flatMap(([via, heading]) => {
    const lines = skills
      .filter((skill) => skill.via === via)
      .map((skill) => `- ${refer(skill)}: ${oneLine(skill.description, 1024)}`);
    return lines.length > 0 ? [heading, ...lines].join('\n') : [];
  });
  const mentioned = skills
    .filter(({ via }) => via === 'mentioned')
    .map(
      (skill) =>
        `The task names the skill ${skill.name}. It is loaded here; follow it.\n\n${skillTextOf(skill, record.arguments)}`,
    );
  const closing = record.skill === null && 'Nobody can answer questions. End with a report of what you did.';
  return [instructions, ...mentioned, ...sections, closing].filter(Boolean).join('\n\n');
}

/** A mentioned skill takes its inputs from the task's prose, so they are not held to its `input-schema`. */
export function skillTextOf({ name, folder, via }: TaskSkill, args: string): string {
  const manifest = readManifest(folder);
  if (!manifest) throw new SkillmoatError('skill_not_loaded', `the skill ${name} can no longer be read`);
  const inputSchema = via === 'invoked' ? manifest.inputSchema : undefined;
  return activationText({ name, path: folder, manifest: { ...manifest, inputSchema } }, args);
}

/** An agent's rules match a skill by its exact name, so policy's patterns are tried on those that it can load. */
export async function barredSkills(context: Context, notRunnable: string[], agent: AdapterId): Promise<string[]> {
  if (notRunnable.length === 0) return [];
  const { readCatalog } = await import('../catalog/catalog.ts');
  const { skills, excluded } = await readCatalog(context, { agent });
  const policy = [{ layer: 'user' as const, path: '', notRunnable }];
  const barred = [...skills, ...excluded].filter((skill) => layerRefusingRun(policy, namesOf(skill)));
  return [...new Set([...notRunnable, ...barred.map(({ name }) => name)])];
}
