import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, SkillmoatError } from '../../error.ts';
import { keyOf } from '../../files/hash.ts';
import { readFolder, statOf } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { limitsOf } from '../../grant/policy.ts';
import { readStateFile, stateText } from '../../install/state-file.ts';
import { judge } from '../../policy/apply-policy.ts';
import type { CommandInput, CommandResult } from '../../protocol/link/commands.ts';
import { previewMinutes, type Preview } from '../../protocol/link/skills.ts';
import type { Context } from '../../settings/context.ts';
import { fileOf, manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { fetchLocked } from '../../sources/fetch-locked.ts';
import { openGit, settleSkillOrTag } from '../../sources/git/open-git.ts';
import { cachedReport } from '../../sources/report-cache.ts';
import { selectSkills } from '../../sources/select.ts';
import { withSources } from '../../sources/session.ts';
import { assertSourceAllowed } from '../../sources/source-policy.ts';
import type { Offer, Origin, SourcedSkill } from '../../sources/source.ts';
import { sortedUnique } from '../../text/order.ts';
import { count, listSome } from '../../text/wording.ts';
import { installPolicy } from '../policy.ts';
import { withScratch, type Runner } from '../runner.ts';
import { allowedSource } from './allowed-source.ts';

/** What the runner remembers of a preview, so that an install can ask for nothing that was not shown. */
interface Previewed {
  name: string;
  origin: Origin;
  digest: string;
  expiresAt: string;
}

const lifeMs = previewMinutes * 60_000;
const inline = { fileBytes: 256 * 1024, totalBytes: 2 * 1024 ** 2 };

/** Fetches and scans one skill of a repository. */
export async function makePreview(runner: Runner, input: CommandInput<'inspect'>): Promise<Preview> {
  const { context } = runner;
  const typed = allowedSource(runner, input.source);
  const policy = await installPolicy(runner);
  assertSourceAllowed(policy, typed, runner.folder);
  // Not `fetchSkills`, which would follow a marketplace's plugins to wherever they are.
  const skills = await withSources(context, async (session) => {
    const mirror = session.mirror(typed.url);
    const source = typed.skillOrTag ? await settleSkillOrTag(mirror, typed) : typed;
    const named = input.skill ?? source.skill;
    const selection = { skills: named ? [named] : [], choose: askWhich, skipLinks: true, limits: limitsOf(policy) };
    return selectSkills(context, await openGit(mirror, source), selection);
  });
  if (skills.length > 1) await askWhich(skills);

  const [{ name, bundle, origin }] = skills as [SourcedSkill];
  const report = judge(await cachedReport(context, bundle), policy);
  const [id, expiresAt] = [randomUUID(), new Date(Date.now() + lifeMs).toISOString()];
  const previewed: Previewed = { name, origin, digest: bundle.digest, expiresAt };
  writeAtomically(pathOf(runner, id), stateText(previewed), { durable: false });
  return {
    id,
    expiresAt,
    source: origin.source,
    name,
    path: parentPath(origin.skillPath!),
    commit: origin.commit!,
    digest: bundle.digest,
    description: parseManifest(manifestBytes(bundle)).description ?? '',
    allowedTools: report.allowedTools ?? null,
    files: filesOf(bundle),
    links: linksOf(bundle),
    report,
  };
}

export async function readPreviewFile(
  runner: Runner,
  { previewId, path }: CommandInput<'previewFile'>,
): Promise<CommandResult<'previewFile'>> {
  const file = fileOf((await fetchPreviewed(runner, runner.context, previewId)).bundle, path);
  if (!file) throw new SkillmoatError('not_found', `the skill has no file ${path}`);
  return { bytes: Buffer.from(file.bytes).toString('base64') };
}

/** The previewed skill as its source gives it now. The cache is passed over, as it would keep a commit that is gone. */
export function fetchAgain(runner: Runner, previewId: string): Promise<SourcedSkill> {
  const { context } = runner;
  return withScratch(runner, (cache) =>
    fetchPreviewed(runner, { ...context, folders: { ...context.folders, cache } }, previewId),
  );
}

export function linksOf({ oddities }: Bundle): string[] {
  return oddities.flatMap(({ kind, path }) => (kind === 'skipped-link' ? path : []));
}

export function clearExpiredPreviews({ folder }: Runner): void {
  for (const { name } of readFolder(join(folder, 'previews'))) {
    const path = join(folder, 'previews', name);
    if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > lifeMs) rmSync(path, { force: true });
  }
}

async function fetchPreviewed(runner: Runner, context: Context, id: string): Promise<SourcedSkill> {
  const previewed = readStateFile<Previewed>(pathOf(runner, id));
  const hint = 'inspect the skill again';
  if (!previewed || Date.parse(previewed.expiresAt) <= Date.now())
    throw new SkillmoatError('preview_expired', `a preview lasts ${previewMinutes} minutes, and this one is over`, {
      hint,
    });
  const { name, origin, digest } = previewed;
  const options = { root: runner.folder, policy: await installPolicy(runner) };
  const [skill] = await withSources(context, (session) =>
    fetchLocked(session, [{ name, origin, skipLinks: true }], options),
  );
  const changed = (how: string) => new SkillmoatError('changed_since_preview', `${how}; nothing was written`, { hint });
  if (skill instanceof SkillmoatError)
    throw hasCode(skill, 'commit_gone', 'skill_gone') ? changed(skill.message) : skill;
  if (skill!.bundle.digest !== digest) throw changed(`${name} is no longer what the preview showed`);
  return skill!;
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
    const isShown = fits && !bytes.includes(0) && isUtf8(bytes);
    if (isShown) room -= bytes.length;
    return { ...file, size: bytes.length, content: isShown ? Buffer.from(bytes).toString() : null };
  });
}

function pathOf({ folder }: Runner, id: string): string {
  return join(folder, 'previews', keyOf(id));
}
