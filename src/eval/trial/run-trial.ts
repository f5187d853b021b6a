import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lineFollower } from '../../agents/formats/json-lines.ts';
import type { HeadlessTask } from '../../agents/headless.ts';
import { headlessOf } from '../../agents/registry.ts';
import { isInside, realPath } from '../../files/read.ts';
import { endGuardedRun, readGuardRecord, startGuardedRun, type RunSkill } from '../../guard/guarded-run.ts';
import { trialRecordPath, type RecordedCall, type TrialEvent } from '../../guard/trial-record.ts';
import { policyVariables } from '../../policy/load-policy.ts';
import type { RunUsage } from '../../protocol/run.ts';
import { shareReports } from '../../run/enclosure/share-reports.ts';
import { commandsBesideScripts, scriptCommands } from '../../run/guarding.ts';
import { barredSkills, skillTextOf } from '../../run/headless-task.ts';
import { folderMask } from '../../run/masks.ts';
import { placeSkill, writeCopy, type PlannedSkill } from '../../run/plan/admit-skills.ts';
import { createBundle, type SkillFile } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { runLiveChecks, type Grade } from '../grading/checks.ts';
import type { Job } from '../jobs.ts';
import type { Lab } from '../lab.ts';
import { trialCalls, withLoads, type TrialCall } from './calls.ts';
import { driveAgent, type Meter } from './drive-agent.ts';
import { collectOutputs, filesBelow } from './outputs.ts';
import { enclosedAgent, type Site } from './site.ts';

/** What came of one run of the agent, before any model has graded it. */
export interface Trial {
  error?: string;
  model: string | null;
  answer: string;
  /** The skills that loaded, in order. */
  loaded: string[];
  calls: TrialCall[];
  /** The paths of the files that it made or changed, and of those too large or too many to keep. */
  outputs: string[];
  leftOut: string[];
  /** Of the checks that need its folder, in their order. */
  liveGrades: Grade[];
  usage: RunUsage;
  durationMs: number;
}

/** An agent that has done this much work without a skill is taken not to want one. */
const mostCallsBeforeTrigger = 8;

/** Stands in for the skill from the first prompt on, so that the guard holds a run in which no skill has loaded. */
const standIn = 'under-test';
const standInText = `---\nname: ${standIn}\ndescription: Holds the grant of an evaluation.\n---\n`;
const standInBundle = createBundle([{ path: manifestName, bytes: Buffer.from(standInText), executable: false }]);

/** Makes one run in an empty site. `closed` are folders that it must not read, besides the job's. */
export async function runTrial(
  lab: Lab,
  job: Job,
  site: Site,
  meter: Meter,
  closed: string[],
): Promise<{ trial: Trial; files: SkillFile[] }> {
  const { runtime, program } = lab.profile;
  const headless = headlessOf(runtime);
  const skills = job.skills.map((skill) => placeSkill(skill, site.mount, []));
  skills.forEach(({ folder }, index) => writeCopy(folder, job.skills[index]!.copy));
  mkdirSync(join(site.mount, 'skills'), { recursive: true });
  writeFiles(site.work, job.test.files);
  if (lab.enclosure)
    await shareReports(lab.context, site, [standInBundle, ...job.skills.slice(0, 1).map(({ copy }) => copy.bundle)]);

  const isApart = (folder: string) => !isInside(folder, realPath(lab.context.home));
  const open = [site.work, site.mount, ...skills.flatMap(({ dependencies }) => dependencies)];
  const bounds = { closed: [...job.closed, ...closed].filter(isApart), open };
  const held = guardedSkills(lab, job, site, skills);
  const work = taskOf(lab, job, site, skills, meter);
  const guard = await startGuardedRun(lab.context, {
    agent: runtime,
    folder: site.guard,
    program,
    cwd: site.work,
    env: lab.agentEnv,
    skills: held,
    readOnly: headless.readOnlyModes.includes(lab.permissionMode),
    otherCommands: commandsBesideScripts(runtime, work),
    fixedEnv: policyVariables(lab.agentEnv),
    trial: {
      policyRoot: lab.project,
      open,
      closed: [
        ...bounds.closed,
        join(site.root, '..'),
        ...(isInside(lab.project, site.root) ? [] : [lab.project]),
      ].filter(isApart),
    },
  });
  try {
    const agent = { ...lab.context, cwd: site.work, env: { ...lab.agentEnv, ...guard.env } };
    const task = {
      ...work,
      guardArgs: guard.args,
      guardEnv: guard.env,
      permittedCommands: scriptCommands(guard, held),
    };
    const launch = await (await headless.evaluation()).trial(agent, task, job.hidden);
    const given = filesBelow(site.work);
    const { words, agentHome } = enclosedAgent(lab, agent, launch, site, bounds);
    const record = recordFollower(site);
    const ending = await driveAgent({
      context: agent,
      words,
      launch,
      reader: (await headless.command()).readStream({
        skills: launch.skills ?? skills,
        model: lab.model,
        agentHome,
        prices: lab.prices,
        session: launch.session,
      }),
      timeoutMinutes: lab.timeoutMinutes,
      meter,
      watch({ underWay }) {
        const { loaded, calls } = record();
        if (underWay && !readGuardRecord(site.guard).reported) return { failure: "the guard's hook never reported" };
        return job.kind === 'trigger' && (loaded.length > 0 || calls.length >= mostCallsBeforeTrigger)
          ? 'enough'
          : undefined;
      },
    });

    const { loaded, calls } = record();
    const maskFolders = folderMask([
      [site.work, '.'],
      [lab.context.home, '~'],
      [guard.skillmoat, 'skillmoat'],
      ...skills.map(({ folder }) => [folder, '<skill>'] as const),
    ]);
    const mask = (text: string) => lab.maskSecrets(maskFolders(text));
    const temp = [realPath(lab.context.env.TMPDIR || tmpdir()), '/tmp'];
    const places = { project: site.work, home: realPath(lab.context.home), temp, notes: [] };
    const isGraded = job.kind !== 'trigger' && !ending.error;
    const { files, leftOut } = isGraded ? collectOutputs(site.work, job.test.files, given) : { files: [], leftOut: [] };
    const byModel = loaded.filter((name) => !held.some((skill) => skill.active && skill.name === name));
    const trial: Trial = {
      error: ending.error && mask(ending.error),
      model: ending.model ?? lab.model ?? null,
      answer: mask(ending.report),
      loaded,
      calls: trialCalls(withLoads(calls, byModel), ending.denials, places, [...open, guard.skillmoat], mask),
      outputs: files.map(({ path }) => path),
      leftOut: leftOut.slice(0, 100),
      liveGrades: isGraded ? await runLiveChecks(lab, job.test.assertions, site, job.tested, meter.signal) : [],
      usage: ending.usage,
      durationMs: ending.durationMs,
    };
    return { trial, files };
  } finally {
    endGuardedRun(lab.context, site.guard);
  }
}

function guardedSkills({ permissionMode }: Lab, { grant }: Job, site: Site, skills: PlannedSkill[]): RunSkill[] {
  const folder = join(site.mount, 'guard', standIn);
  writeFiles(folder, standInBundle.files);
  const { hosts, reads, writes, acts, commands, env } = grant;
  const standInSkill = { name: standIn, folder, grant: { hosts, reads, writes, acts, commands, env }, active: true };
  return [
    // An invoked skill holds the run from its first prompt, as the stand-in would.
    ...(skills.some(({ via }) => via === 'invoked') ? [] : [standInSkill]),
    ...skills.map(({ name, folder, grant, scripts, via }) => ({
      name,
      folder,
      grant,
      // A script can write, which a plan must not.
      scripts: permissionMode === 'plan' ? [] : scripts,
      active: via === 'invoked',
    })),
  ];
}

function taskOf(
  lab: Lab,
  { test, tools }: Job,
  site: Site,
  skills: PlannedSkill[],
  meter: Meter,
): Omit<HeadlessTask, 'guardArgs' | 'guardEnv' | 'permittedCommands'> {
  const unnamed = test.files.map(({ path }) => path).filter((path) => !test.prompt.includes(path));
  const text =
    unnamed.length > 0 ? `${test.prompt}\n\nFiles in the working folder: ${unnamed.join(', ')}` : test.prompt;
  const notRunnable = lab.policy.flatMap((layer) => layer.notRunnable ?? []);
  return {
    worktree: site.work,
    mount: site.mount,
    skills,
    arguments: text,
    model: lab.model,
    permissionMode: lab.permissionMode,
    maxCostUsd: meter.capUsd,
    briefing: () => '',
    // The request is prose, and is not held to an `input-schema`.
    invokedText: () => skillTextOf({ ...skills[0]!, via: 'mentioned' }, text),
    declaredTools: lab.permissionMode === 'plan' ? [] : tools,
    barredSkills: () => barredSkills(lab.context, notRunnable, lab.profile.runtime),
    profileArgs: lab.profile.args,
  };
}

/** Each call gives all that the guard has recorded by then. */
function recordFollower(site: Site): () => { loaded: string[]; calls: RecordedCall[] } {
  const follow = lineFollower(/./);
  const loaded = new Set<string>();
  // Where the user's own guard is on too, the hook runs twice for each call.
  const calls = new Map<unknown, RecordedCall>();
  return () => {
    for (const event of follow(trialRecordPath(site.guard)) as Iterable<TrialEvent>) {
      if (event.type === 'call')
        calls.set(event.id ?? calls.size, { ...event, stopped: event.stopped && withoutStandIn(event.stopped) });
      else if (event.name !== standIn) loaded.add(event.name);
    }
    return { loaded: [...loaded], calls: [...calls.values()] };
  };
}

/** A denial as its reader should see it: the stand-in is no skill of theirs, and nothing can be granted to it. */
function withoutStandIn(reason: string): string {
  const [sentences = ''] = reason.split(' To allow it for good:');
  return sentences
    .replaceAll(`Each of the skills ${standIn}, `, 'The skill ')
    .replace(new RegExp(`Each of the skills (\\S+), ${standIn} `, 'g'), 'The skill $1 ')
    .replaceAll(`The skill ${standIn} `, 'The run ');
}
