import { statSync } from 'node:fs';
import type { HiddenSkill } from '../agents/headless.ts';
import { adapters } from '../agents/registry.ts';
import { readCatalog } from '../catalog/catalog.ts';
import type { CatalogSkill } from '../catalog/model.ts';
import { SkillmoatError } from '../error.ts';
import { sha256 } from '../files/hash.ts';
import type { Grant } from '../grant/grant.ts';
import { pathSensitivity } from '../programs/places.ts';
import { admitSkills, type PlacedSkill } from '../run/plan/admit-skills.ts';
import type { Bundle } from '../skill/bundle.ts';
import { readSuite } from '../skill/evals/read-suite.ts';
import {
  casesPath,
  isTestFile,
  triggerPaths,
  type EvalCase,
  type EvalRequest,
  type Suite,
  type TriggerQuery,
} from '../skill/evals/suite.ts';
import { oneLine } from '../text/printable.ts';
import { foldersWithCopies, isCopyOf } from './copies.ts';
import { isLiveCheck } from './grading/checks.ts';
import type { Lab } from './lab.ts';
import { evalDefaults, type TrialOptions } from './options.ts';
import { withoutTests, type TrialSkill, type Version } from './versions.ts';

/** One run of the agent that is to be made. */
export type Job = TrialSetup & {
  /** Counted from 1. */
  number: number;
  /** The same for two jobs only if the agent is given the same in both. */
  key: string;
} & ({ kind: 'trigger'; test: TriggerQuery } | { kind: 'withSkill' | 'baseline'; test: EvalCase });

export interface TrialSetup {
  skills: PlacedSkill[];
  hidden: HiddenSkill[];
  /** The folders with the expected answers, or with a skill that the run must not read. */
  closed: string[];
  /** The prompt is a stranger's, so this holds from the start, with or without the skill. */
  grant: Grant;
  /** Both sides may use these unasked, so that a difference is not one of permissions. */
  tools: string[];
  /** The version with its tests, for a check that runs one of them. */
  tested: Bundle;
}

export interface Comparison {
  version: Version;
  against: Version | undefined;
  suite: Suite;
  /** The files that the suite is from. */
  tested: Bundle;
}

/** The tests that are to be run. It throws, with the cause, if there are none or any is unfit. */
export function suiteOf({ name, bundle }: Pick<Version, 'name' | 'bundle'>, only: TrialOptions['only']): Suite {
  const whole = readSuite(bundle, name);
  const suite = { ...whole, ...(only === 'cases' && { triggers: [] }), ...(only === 'triggers' && { cases: [] }) };
  const tests: EvalRequest[] = [...suite.triggers, ...suite.cases];
  const located = ({ file, line, message }: Suite['problems'][number]) => oneLine(`${file}:${line}: ${message}`, 400);
  const faults = [
    ...whole.problems.filter(({ severity }) => severity === 'error').map(located),
    ...new Set(tests.flatMap(({ files }) => files.flatMap(({ path }) => whyNoInput(path) ?? []))),
  ];
  if (faults.length > 0)
    throw new SkillmoatError(
      'invalid_tests',
      [`the tests of ${name} cannot be run:`, ...faults.slice(0, 20)].join('\n  '),
    );
  if (tests.length > 0) return suite;
  const isTemplate = whole.problems.some(({ rule }) => rule === 'eval-template');
  const file = only === 'triggers' ? triggerPaths[0] : casesPath;
  throw new SkillmoatError('no_tests', `${name} has no ${only ?? 'tests'}${isTemplate ? " but the template's" : ''}`, {
    hint: `write some in ${file}${isTemplate ? '' : '; `skillmoat init --evals PATH` starts that file'}`,
  });
}

/** An agent obeys the settings in its folder before any hook has a say. */
function whyNoInput(path: string): string | undefined {
  const top = path.split('/')[0]!.toLowerCase();
  const isObeyed =
    ['.git', '.agents', ...adapters.map(({ home }) => home.folder)].includes(top) ||
    pathSensitivity('write', path, { inProject: true });
  return isObeyed ? `the input ${oneLine(path)} would be settings of the agent or of git` : undefined;
}

/** Every run of an evaluation. One round of all tests comes before the next, so that a part still compares like with like. */
export async function planJobs(
  lab: Lab,
  { version, against, suite, tested }: Comparison,
  options: TrialOptions,
): Promise<Job[]> {
  const { skills, excluded } = await readCatalog(lab.context, { agent: lab.profile.runtime });
  const versions = against ? [version, against] : [version];
  const isTested = (skill: CatalogSkill) => isCopyOf(versions, skill);
  // What is out of sight already is not hidden by name too, which in some agents would cost the mounted skill its own.
  const inSight = (withheld: TrialSkill[]) =>
    [...skills, ...excluded].filter(
      (skill) => skill.origin !== 'project' && (isCopyOf(withheld, skill) ? !lab.enclosure : skill.origin !== 'system'),
    );
  const withholding = async (withheld: TrialSkill[]) => ({
    closed: await foldersWithCopies(lab.context, withheld),
    hidden: inSight(withheld).map(hiddenSkill),
    tested,
    tools: [...new Set(versions.flatMap(({ grant }) => grant.tools ?? []))],
  });
  const ofTriggers = await withholding(versions);
  const needed = versions.flatMap((own) => own.needed);
  const ofCases = needed.length > 0 ? await withholding([...versions, ...needed]) : ofTriggers;
  const sideOf = (own: Version | undefined, invoked: boolean): TrialSetup => ({
    ...ofCases,
    skills: own ? [{ ...own, via: invoked ? 'invoked' : 'offered' }, ...own.needed] : [],
    grant: (own ?? version).grant,
  });

  // A trigger's run ends as a skill loads, so it never comes to those that the skill needs.
  const forTriggers: TrialSetup = { ...ofTriggers, skills: [{ ...version, via: 'offered' }], grant: version.grant };
  if (options.catalog && suite.triggers.length > 0) {
    const ofProject = skills.filter((skill) => !isTested(skill) && isOfProject(skill));
    const admitted = await admitSkills(
      lab.context,
      ofProject.map((skill) => ({ ...skill, via: 'offered' })),
      lab.policy,
      {},
    );
    forTriggers.skills.push(...admitted.map(withoutTests));
    forTriggers.hidden = inSight(versions).filter(isTested).map(hiddenSkill);
  }

  const agent = agentKey(lab);
  const round = [
    ...suite.triggers.map((test) => ({ kind: 'trigger' as const, test, ...forTriggers })),
    ...suite.cases.flatMap((test) => [
      { kind: 'withSkill' as const, test, ...sideOf(version, test.usesSkill) },
      { kind: 'baseline' as const, test, ...sideOf(against, test.usesSkill) },
    ]),
  ].map((job) => ({ ...job, key: sha256(JSON.stringify([agent, job.kind, inputsOf(job, job.test)])) }));
  const seen = new Map<string, number>();
  const unique = (key: string) => `${key.slice(0, 32)}-${seen.set(key, (seen.get(key) ?? 0) + 1).get(key)}`;
  return Array.from({ length: options.repeat ?? evalDefaults.repeat }, (_, index) =>
    round.map((job) => ({ ...job, number: index + 1, key: unique(job.key) })),
  ).flat();
}

/** A run's folder is not in the project, so the agent would not find these by itself. */
function isOfProject({ origin, plugin }: CatalogSkill): boolean {
  return origin === 'project' && !plugin;
}

function hiddenSkill({ name, path, plugin, bridged }: CatalogSkill): HiddenSkill {
  return { name, path, plugin, bridged };
}

/** A new version of the agent is a new file. */
function agentKey({ profile, model, permissionMode }: Lab): unknown {
  const { size, mtimeMs } = statSync(profile.program);
  return [profile.runtime, profile.name, profile.args, size, mtimeMs, model, permissionMode];
}

function inputsOf({ skills, grant, tools, tested, hidden }: TrialSetup, test: TriggerQuery | EvalCase): unknown {
  const checks = 'assertions' in test ? test.assertions.filter(isLiveCheck) : [];
  const checkScripts = checks.some(({ kind }) => kind === 'command')
    ? tested.files.filter(({ path }) => isTestFile(path) && path !== casesPath).map((file) => file.sha256)
    : [];
  return [
    test.prompt,
    test.files.map(({ path, bytes }) => [path, sha256(bytes)]),
    skills.map(({ via, copy, scripts }) => [via, copy.bundle.digest, scripts]),
    [grant.hosts, grant.reads, grant.writes, grant.acts, tools],
    // Only a trigger may run among the user's skills.
    'shouldTrigger' in test && hidden.length,
    checks,
    checkScripts,
  ];
}
