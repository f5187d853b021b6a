import { hasCode, SkillmoatError } from '../../error.ts';
import { textOf } from '../../files/text-of.ts';
import { nothingAtHand } from '../../install/needs/at-hand.ts';
import { gather } from '../../install/needs/gather.ts';
import type { GatheredSkill } from '../../install/needs/gathered.ts';
import { judge } from '../../policy/apply-policy.ts';
import { limitsOf } from '../../policy/policy.ts';
import type { CommandInput, CommandResult } from '../../protocol/link/commands.ts';
import type { Preview } from '../../protocol/link/skills.ts';
import { fileOf, manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { releaseOf } from '../../skill/release.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { openGit, settleSkillOrTag } from '../../sources/kinds/git/open-git.ts';
import { matchOffers } from '../../sources/match-offers.ts';
import { cachedReport } from '../../sources/report-cache.ts';
import { selectSkills } from '../../sources/select.ts';
import { withSources } from '../../sources/session.ts';
import { assertSourceAllowed } from '../../sources/source-policy.ts';
import type { Offer } from '../../sources/source.ts';
import { sortedUnique } from '../../text/order.ts';
import { count, listSome } from '../../text/wording.ts';
import { installPolicy } from '../policy.ts';
import type { LocalRunner } from '../runner.ts';
import { allowedSource } from './allowed-source.ts';
import { previewedBundle, rememberPreview } from './previewed.ts';

const inline = { fileBytes: 256 * 1024, totalBytes: 2 * 1024 ** 2 };

/** Fetches and scans one skill of a repository. */
export async function makePreview(runner: LocalRunner, input: CommandInput<'inspect'>): Promise<Preview> {
  const { context } = runner;
  const typed = allowedSource(runner, input.source);
  const policy = await installPolicy(runner);
  assertSourceAllowed(policy, typed, runner.folder);
  // Not `fetchSkills`, which would follow a marketplace's plugins to wherever they are.
  const members = await withSources(context, async (session) => {
    const mirror = session.mirror(typed.url);
    const source = typed.skillOrTag ? await settleSkillOrTag(mirror, typed) : typed;
    const named = input.skill ?? source.skill;
    const selection = { skills: named ? [named] : [], choose: askWhich, skipLinks: true, limits: limitsOf(policy) };
    const opened = await openGit(mirror, source);
    const skills = await selectSkills(context, opened, selection).catch(async (error: unknown) => {
      if (!hasCode(error, 'ambiguous_skill')) throw error;
      const offers = await opened.discover();
      return askWhich((named ? matchOffers(offers, named) : offers).map(({ path }) => ({ name: `./${path}` })));
    });
    if (skills.length > 1) await askWhich(skills);
    const chosen = skills.map((skill) => ({ name: skill.name, skill }));
    return gather(session, chosen, { atHand: nothingAtHand, root: runner.folder, policy });
  });

  const [{ skill }, ...needed] = members as [GatheredSkill, ...GatheredSkill[]];
  const dependencies: Preview['dependencies'] = [];
  for (const each of needed)
    dependencies.push({ name: each.name, report: judge(await cachedReport(context, each.skill.bundle), policy) });
  const { name, bundle, origin } = skill;
  const report = judge(await cachedReport(context, bundle), policy);
  const manifest = parseManifest(manifestBytes(bundle));
  return {
    ...rememberPreview(runner, { skill, dependencies: needed.map((each) => each.name) }),
    source: origin.source,
    name,
    path: parentPath(origin.skillPath!),
    commit: origin.commit!,
    digest: bundle.digest,
    description: manifest.description ?? '',
    release: releaseOf(manifest, bundle),
    allowedTools: report.allowedTools ?? null,
    files: filesOf(bundle),
    links: linksOf(bundle),
    report,
    dependencies,
    unmet: skill.needs?.unmet,
  };
}

export async function readPreviewFile(
  runner: LocalRunner,
  { previewId, path }: CommandInput<'previewFile'>,
): Promise<CommandResult<'previewFile'>> {
  const file = fileOf(await previewedBundle(runner, previewId), path);
  if (!file) throw new SkillmoatError('not_found', `the skill has no file ${path}`);
  return { bytes: Buffer.from(file.bytes).toString('base64') };
}

export function linksOf({ oddities }: Bundle): string[] {
  return oddities.flatMap(({ kind, path }) => (kind === 'skipped-link' ? path : []));
}

function askWhich(offers: Pick<Offer, 'name'>[]): Promise<never> {
  const skills = sortedUnique(offers.map(({ name }) => name));
  const message = `there are ${count(skills.length, 'skill')}: ${listSome(skills)}`;
  const error = new SkillmoatError('skill_required', message, { kind: 'usage', hint: 'choose one' });
  return Promise.reject(Object.assign(error, { details: { skills } }));
}

function filesOf({ files }: Bundle): Preview['files'] {
  let room = inline.totalBytes;
  return files.map(({ bytes, ...file }) => {
    const fits = file.path === 'SKILL.md' || bytes.length <= Math.min(room, inline.fileBytes);
    const content = (fits ? textOf(bytes) : undefined) ?? null;
    if (content !== null) room -= bytes.length;
    return { ...file, size: bytes.length, content };
  });
}
