import { basename, join } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { needsForce } from '../grant/level.ts';
import { applyPolicy } from '../policy/apply-policy.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import { forbiddenBy } from '../policy/refusals.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { parseManifest } from '../skill/manifest/manifest.ts';
import { cachedReport } from '../sources/report-cache.ts';
import type { Finding, Report } from '../vet/report.ts';
import { leftOutsideFinder, type LeftOutsideFinder } from './left-outside.ts';
import { readDraft } from './read-draft.ts';
import { validateBundle } from './validate.ts';

export interface ReleaseOptions {
  /** Go on despite `incomplete` and `block` findings. A secret is refused all the same. */
  force?: boolean;
  /** Rules of `validate` whose errors are only warned of. */
  tolerate?: readonly string[] | 'all';
  /** What `readDraft` gave, where the caller has read it already. */
  draft?: Bundle;
  /** For one of many skills, so that their repository is opened once. */
  leftOutside?: LeftOutsideFinder;
}

/** A skill that is fit to leave this machine. Send `bundle`, not the folder, which may have changed since. */
export interface PreparedRelease {
  name: string;
  description: string;
  /** The skill's folder, relative to the working folder. */
  path: string;
  bundle: Bundle;
  report: Report;
  /** The other skills of its repository that it needs. */
  needs: string[];
}

/**
 * Validates and scans a skill, and refuses one that holds a secret. Every way of sharing a skill starts here.
 *
 * @example const { name, bundle } = await prepareRelease(context, resolve('skills/pdf'));
 */
export async function prepareRelease(
  context: Context,
  folder: string,
  options: ReleaseOptions = {},
): Promise<PreparedRelease> {
  context.progress(`Checking ${basename(folder)}`);
  const bundle = options.draft ?? (await readDraft(context, folder));
  const { path, errors, warnings } = validateBundle(context, folder, bundle);
  const { label, located } = wordsFor(path);

  const fatal = options.tolerate === 'all' ? [] : errors.filter(({ rule }) => !options.tolerate?.includes(rule));
  if (fatal.length > 0) throw new SkillmoatError('invalid_skill', listed(`${label} is not valid`, fatal.map(located)));
  for (const remark of [...errors, ...warnings]) context.warn(located(remark));
  const isTold = (sentence: string) =>
    warnings.some(
      ({ rule, message }) => rule === 'broken-reference' && sentence.includes(` ${message.split(' ')[0]},`),
    );
  const { paths, skills: needs } = await (options.leftOutside ?? leftOutsideFinder(context))(folder, bundle);
  for (const sentence of paths)
    if (!isTold(sentence))
      context.warn(
        `${label}: ${sentence}; it comes along only where the skill is added or published from its repository`,
      );

  const report = await vetForRelease(context, path, bundle, options);
  const { name, description } = parseManifest(manifestBytes(bundle));
  return { name: name!.normalize('NFKC'), description: description!, path, bundle, report, needs };
}

/** The part of `prepareRelease` that needs no folder. `path` names the skill in messages. */
export async function vetForRelease(
  context: Context,
  path: string,
  bundle: Bundle,
  options: Pick<ReleaseOptions, 'force'>,
): Promise<Report> {
  const { label, located } = wordsFor(path);
  const policy = await loadPolicy(context, findProjectRoot(context));
  const scanned = await cachedReport(context, bundle);
  // A secret is a mere notice to whoever installs it. Here it blocks, and so a waiver can set a made-up one aside.
  const findings = scanned.findings.map((finding): Finding =>
    finding.rule === 'embedded-secret' ? { ...finding, level: 'block' } : finding,
  );
  const report = applyPolicy({ ...scanned, findings }, policy, { trustProject: true });
  const secrets = report.findings.filter(({ rule, waived }) => rule === 'embedded-secret' && !waived);
  if (secrets.length > 0) {
    throw new SkillmoatError('embedded_secret', listed(`${label} holds a secret`, secrets.map(located)), {
      kind: 'refused',
      hint: `revoke it and read it from an environment variable; if it is made up, waive embedded-secret for ${bundle.digest} in skillmoat.json`,
    });
  }
  const forbidden = forbiddenBy(policy, report.capabilities);
  if (forbidden.length > 0)
    throw new SkillmoatError('policy_refused', listed(`policy refuses ${label}`, forbidden), { kind: 'refused' });

  const grave = report.findings.filter(({ level }) => needsForce(level));
  if (grave.length > 0 && !options.force) {
    const heading = `the verdict on ${label} is ${report.verdict}`;
    throw new SkillmoatError('verdict_refused', listed(heading, grave.map(located)), {
      kind: 'refused',
      hint: 'mend these, or pass --force; whoever installs the skill will need --force too',
    });
  }
  for (const finding of report.findings.filter(({ level }) => level !== 'notice')) {
    const effect = finding.level === 'consent' ? 'installing it needs --accept' : '--force overrides this';
    context.warn(`${located(finding)} (${finding.rule}; ${effect})`);
  }
  return report;
}

function wordsFor(path: string) {
  return {
    label: path === '.' ? 'the skill' : path,
    located: ({ file, line, message }: { file: string; line: number; message: string }) =>
      `${join(path, file)}:${line}: ${message}`,
  };
}

function listed(heading: string, lines: readonly string[]): string {
  return [`${heading}:`, ...lines].join('\n  ');
}
