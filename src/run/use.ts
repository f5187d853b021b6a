import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { SkillmoatError, usageError } from '../error.ts';
import { findProgram } from '../files/find-program.ts';
import { readFolder, realPath, statOf } from '../files/read.ts';
import { capabilitiesOf, type Grant } from '../grant/grant.ts';
import { isSensitive } from '../grant/sensitive.ts';
import { obtainConsent, type Consent } from '../install/consent.ts';
import { reviewCandidates, type Review } from '../install/review.ts';
import { projectScope } from '../install/scope.ts';
import { hearFromTeam } from '../install/team-news.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import type { Context } from '../settings/context.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { folderName } from '../skill/names.ts';
import { writeFiles } from '../skill/write-files.ts';
import { fetchSkills } from '../sources/fetch-skills.ts';
import { readRule } from './runtimes/claude-rules.ts';

export const usePrograms = { 'claude-code': 'claude', codex: 'codex', 'sarvam-code': 'sarvam-code' } as const;

export interface UseOptions extends Omit<Consent, 'discard' | 'dryRun'> {
  source: string;
  skill?: string;
  fullDepth?: boolean;
}

export interface AgentUseOptions extends UseOptions {
  agent: keyof typeof usePrograms;
  /** Called once the skill is approved, before anything is written. */
  onStart?: () => void;
  /** Ends the agent. */
  signal?: AbortSignal;
}

export interface UsePrompt {
  name: string;
  digest: string;
  prompt: string;
  /** Holds the skill's files for a day, if it has more than a SKILL.md. */
  folder: string | null;
}

const keptForMs = 24 * 60 * 60 * 1000;

/** A command line can hold no longer word. */
const longestPrompt = 100_000;

/**
 * Vets one skill and words it as a prompt for any agent. Nothing is installed.
 *
 * @example const { prompt } = await promptForSkill(context, { source: 'anthropics/skills@pdf' });
 */
export async function promptForSkill(context: Context, options: UseOptions): Promise<UsePrompt> {
  const { name, bundle } = await approveSkill(context, options, ({ need }) => need !== 'yes');
  // Whoever reads the prompt needs the files after this command has ended, so a later one clears them.
  const kept = join(context.folders.cache, 'use');
  for (const path of readFolder(kept).map((entry) => join(kept, entry.name)))
    if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > keptForMs) rmSync(path, { recursive: true, force: true });
  const folder = bundle.files.length > 1 ? unpack(scratchIn(kept), name, bundle) : null;
  return { name, digest: bundle.digest, prompt: promptOf(bundle, folder), folder };
}

/** Vets one skill and starts an agent with it, guarded, on this terminal. Resolves to the agent's exit code. */
export async function useWithAgent(
  context: Context,
  { agent, onStart, signal, ...options }: AgentUseOptions,
): Promise<number> {
  const program = findProgram(context.env, usePrograms[agent]);
  if (!program) throw new SkillmoatError('agent_missing', `${usePrograms[agent]} is not on PATH`);
  const needsAnswer = ({ need, grant }: Review) =>
    need !== 'yes' || options.prompter !== undefined || capabilitiesOf(grant).some(isSensitive);
  const { name, bundle, grant } = await approveSkill(context, options, needsAnswer);

  const { startGuardedRun, endGuardedRun } = await import('../guard/guarded-run.ts');
  onStart?.();
  const scratch = scratchIn(context.env.TMPDIR || tmpdir());
  const records = join(scratch, '.guard');
  try {
    const folder = unpack(scratch, name, bundle);
    if (agent === 'sarvam-code')
      context.warn('the guard has no hook for sarvam-code, so the skill is not held to its grant');
    const guard =
      agent === 'sarvam-code'
        ? undefined
        : await startGuardedRun(context, {
            agent,
            program,
            folder: records,
            cwd: context.cwd,
            headless: false,
            skills: [{ name, folder, grant, active: true }],
            settings: { permissions: { allow: [readRule(folder)] } },
          });
    const whole = promptOf(bundle, bundle.files.length > 1 ? folder : null);
    const fits = Buffer.byteLength(whole) <= longestPrompt && !whole.includes('\0');
    const prompt = fits ? whole : `Read the skill in ${join(folder, 'SKILL.md')}, and follow it for my next request.`;
    if (signal?.aborted) return 1;
    const env = { ...context.env, ...guard?.env };
    const child = spawn(program, [...(guard?.args ?? []), prompt], { cwd: context.cwd, env, stdio: 'inherit' });
    signal?.addEventListener('abort', () => child.kill());
    await once(child, 'exit');
    return child.exitCode ?? 128 + constants.signals[child.signalCode!];
  } finally {
    endGuardedRun(context, records);
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Reviews the skill as `add` would. Asking for it by name is approval enough unless `needsAnswer`. */
async function approveSkill(
  context: Context,
  options: UseOptions,
  needsAnswer: (review: Review) => boolean,
): Promise<{ name: string; bundle: Bundle; grant: Grant }> {
  const scope = projectScope(context);
  await hearFromTeam(context);
  const policy = await loadPolicy(context, scope.root);
  const { prompter } = options;
  const [skill, ...others] = await fetchSkills(context, options.source, {
    policy,
    skills: options.skill ? [options.skill] : [],
    fullDepth: options.fullDepth,
    choose: prompter && ((offers) => prompter.chooseSkills(offers)),
  });
  if (!skill || others.length > 0) throw usageError('`use` takes exactly one skill', 'name it with --skill');

  const candidate = { name: skill.name, skill, targets: () => ({ agents: [], mode: 'copy' as const }) };
  const noLock = { skills: new Map(), document: {}, text: undefined };
  const reviews = await reviewCandidates(context, scope, policy, noLock, [candidate]);
  const consent = reviews.some(needsAnswer) ? options : { ...options, yes: true, prompter: undefined };
  const [grant] = await obtainConsent(context, policy, reviews, consent, () => undefined);
  return { name: skill.name, bundle: skill.bundle, grant: grant! };
}

function promptOf(bundle: Bundle, folder: string | null): string {
  const text = new TextDecoder().decode(manifestBytes(bundle));
  return [
    'Below is a skill. Follow its instructions when you handle my next request.',
    `<SKILL.md>\n${text.trimEnd()}\n</SKILL.md>`,
    ...(folder ? [`The skill's other files are in this folder, where its relative paths start:\n${folder}`] : []),
  ].join('\n\n');
}

function scratchIn(parent: string): string {
  mkdirSync(parent, { recursive: true });
  return realPath(mkdtempSync(join(parent, 'skillmoat-use-')));
}

function unpack(parent: string, name: string, bundle: Bundle): string {
  const folder = join(parent, folderName(name));
  writeFiles(folder, bundle.files);
  return folder;
}
