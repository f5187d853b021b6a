import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, SkillmoatError } from '../../error.ts';
import { keyOf } from '../../files/hash.ts';
import { readFolder, statOf } from '../../files/read.ts';
import { readStateFile, stateText } from '../../files/state-file.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { previewMinutes } from '../../protocol/link/skills.ts';
import type { Context } from '../../settings/context.ts';
import { fetchLocked } from '../../sources/fetch-locked.ts';
import { withSources } from '../../sources/session.ts';
import type { Origin, SourcedSkill } from '../../sources/source.ts';
import { installPolicy } from '../policy.ts';
import { withScratch, type Runner } from '../runner.ts';

/** What the runner remembers of a preview, so that an install can ask for nothing that was not shown. */
interface Previewed {
  name: string;
  origin: Origin;
  digest: string;
  expiresAt: string;
}

const lifeMs = previewMinutes * 60_000;

export function rememberPreview(runner: Runner, { name, origin, bundle }: SourcedSkill) {
  const [id, expiresAt] = [randomUUID(), new Date(Date.now() + lifeMs).toISOString()];
  const previewed: Previewed = { name, origin, digest: bundle.digest, expiresAt };
  writeAtomically(pathOf(runner, id), stateText(previewed), { durable: false });
  return { id, expiresAt };
}

/** The previewed skill as its source gives it now. The cache is passed over, as it would keep a commit that is gone. */
export function fetchAgain(runner: Runner, previewId: string): Promise<SourcedSkill> {
  const { context } = runner;
  return withScratch(runner, (cache) =>
    fetchPreviewed(runner, { ...context, folders: { ...context.folders, cache } }, previewId),
  );
}

export function clearExpiredPreviews({ folder }: Runner): void {
  for (const { name } of readFolder(join(folder, 'previews'))) {
    const path = join(folder, 'previews', name);
    if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > lifeMs) rmSync(path, { force: true });
  }
}

export async function fetchPreviewed(runner: Runner, context: Context, id: string): Promise<SourcedSkill> {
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

function pathOf({ folder }: Runner, id: string): string {
  return join(folder, 'previews', keyOf(id));
}
