import { join } from 'node:path';
import { describeProblem } from '../agents/manifest-problems.ts';
import { SkillmoatError, usageError } from '../error.ts';
import { nothingAtHand } from '../install/needs/at-hand.ts';
import { withUnmetBeyondFolder } from '../install/needs/beyond-folder.ts';
import { gather } from '../install/needs/gather.ts';
import { prerequisiteChecker } from '../install/needs/machine/check-prerequisites.ts';
import type { Review } from '../install/review.ts';
import { hearFromTeam } from '../install/team-news.ts';
import { addFindings, judge } from '../policy/apply-policy.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import type { SignatureCheck } from '../policy/signer-trust.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { parseManifest } from '../skill/manifest/manifest.ts';
import { folderName } from '../skill/names.ts';
import { releaseOf, type Release } from '../skill/release.ts';
import { withFetchedSkills } from '../sources/fetch-skills.ts';
import { inBatches } from '../sources/in-batches.ts';
import { cachedReport } from '../sources/report-cache.ts';
import type { Origin } from '../sources/source.ts';
import { closest } from '../text/closest.ts';
import { listSome } from '../text/wording.ts';
import { checkSignatures } from '../trust/signatures.ts';
import type { FileRecord, Report } from '../vet/report.ts';
import type { RevealedLine } from '../vet/reveal.ts';
import type { RepositoryFacts } from './repository-facts.ts';

export interface InspectOptions {
  source: string;
  /** By default, every skill in the source. */
  skills?: readonly string[];
  /** In place of `skills`: a plugin, as one folder. */
  plugin?: string;
  fullDepth?: boolean;
}

/** All that is known of a skill before it is installed. */
export interface Inspection extends Report, Origin, Pick<Review, 'needs' | 'adaptation' | 'prerequisites'> {
  name: string;
  description: string;
  release: Release;
  /** The licence of the nearest folder above it in its source, if it states none itself. */
  inheritedLicence?: string;
  signature: SignatureCheck;
  /** What is odd in its SKILL.md, and why policy would refuse its signature. */
  warnings: string[];
  repository?: RepositoryFacts;
  bundle: Bundle;
}

export interface RevealedFile extends FileRecord {
  lines: RevealedLine[];
}

/**
 * Fetches and scans skills, and installs nothing.
 *
 * @example const [pdf] = await inspect(context, { source: 'anthropics/skills', skills: ['pdf'] });
 */
export async function inspect(context: Context, options: InspectOptions): Promise<Inspection[]> {
  const inspections = await review(context, options);
  const { sourceType, source, sourceUrl } = inspections[0]!;
  const url = sourceType === 'github' ? `https://github.com/${source}` : sourceType === 'git' && (sourceUrl ?? source);
  const repository = url ? await (await import('./repository-facts.ts')).repositoryFacts(context, url) : undefined;
  return inspections.map((inspection) => ({ ...inspection, repository }));
}

/** One file of one skill with its hidden content made visible. `path` may lead into an archive: `a.zip!/b.sh`. */
export async function inspectFile(context: Context, options: InspectOptions, path: string): Promise<RevealedFile> {
  const [skill, ...others] = await review(context, options);
  if (others.length > 0) {
    const names = [skill!, ...others].map(({ name }) => name);
    throw usageError(`--file needs one skill, and there are ${listSome(names)}`, 'choose with --skill NAME');
  }
  const files = everyFile(skill!.files);
  const record = files.find((file) => file.path === path.replace(/^\.\//, ''));
  if (!record) {
    const paths = files.map((file) => file.path);
    const near = closest(path, paths);
    throw new SkillmoatError('not_found', `${skill!.name} has no file ${path}`, {
      hint: near ? `did you mean ${near}?` : `it has ${listSome(paths)}`,
    });
  }
  const { contentsOf, readableText, reveal } = await import('../vet/reveal.ts');
  const bytes = (await contentsOf(skill!.bundle, (each) => each === record.path)).get(record.path);
  return { ...record, lines: reveal(readableText(bytes ?? new Uint8Array())) };
}

/** Each file, followed by those inside it. */
export function everyFile(files: readonly FileRecord[]): FileRecord[] {
  return files.flatMap((file) => [file, ...everyFile(file.contents ?? [])]);
}

async function review(context: Context, { source, skills, plugin, fullDepth }: InspectOptions): Promise<Inspection[]> {
  if (plugin !== undefined && skills?.length) throw usageError('pass only one of --plugin and --skill');
  await hearFromTeam(context);
  const policy = await loadPolicy(context, findProjectRoot(context));
  const inspections: Inspection[] = [];
  const root = findProjectRoot(context);
  const chosen = await withFetchedSkills(
    context,
    source,
    { policy, skills, plugin, fullDepth, all: true },
    async (found, session) => {
      const members = (found[0]?.origin.wholePlugin ? [found[0]] : found).map((skill) => ({ name: skill.name, skill }));
      const gathered = await gather(session, members, { atHand: nothingAtHand, root, policy, showsLicence: true });
      return inBatches(gathered.slice(0, members.length), (each) =>
        withUnmetBeyondFolder(session, each, nothingAtHand),
      );
    },
  );
  const check = prerequisiteChecker(
    context,
    chosen.map(({ skill }) => skill.bundle),
  );
  for (const { skill } of chosen) {
    const { name, origin, bundle, needs, adaptation } = skill;
    context.progress(`Scanning ${name}`);
    const manifest = parseManifest(manifestBytes(bundle));
    const { description = '', problems } = manifest;
    const warnings = (origin.wholePlugin ? [] : problems).map(
      (problem) => `SKILL.md:${problem.line}: ${describeProblem(problem)}`,
    );
    const signed = await checkSignatures(context, { policy, root }, skill);
    const report = judge(addFindings(await cachedReport(context, bundle), signed.findings), policy);
    inspections.push({
      name,
      description,
      release: releaseOf(manifest, bundle),
      inheritedLicence: skill.inheritedLicence,
      ...origin,
      ...report,
      signature: signed.check ?? { status: 'unsigned' },
      warnings: [...warnings, ...signed.refusals],
      needs,
      adaptation,
      prerequisites: await check(bundle, report.capabilities, () => join(root, '.agents', 'skills', folderName(name))),
      bundle,
    });
  }
  return inspections;
}
