import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, SkillmoatError } from '../../error.ts';
import { keyOf } from '../../files/hash.ts';
import { readFolder, statOf } from '../../files/read.ts';
import { readStateFile, stateText } from '../../files/state-file.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { previewMinutes } from '../../protocol/link/skills.ts';
import type { Bundle } from '../../skill/bundle.ts';
import type { Adaptation } from '../../sources/adapt/adaptation.ts';
import { fetchLocked } from '../../sources/fetch-locked.ts';
import { withSources, type Session } from '../../sources/session.ts';
import type { Origin, SourcedSkill } from '../../sources/source.ts';
import { installPolicy } from '../policy.ts';
import { withScratch, type LocalRunner } from '../runner.ts';

/** What the runner remembers of a preview, so that an install can ask for nothing that was not shown. */
interface Previewed {
  name: string;
  origin: Origin;
  /** Of its folder in the source. */
  digest: string;
  adaptation?: Adaptation;
  dependencies?: string[];
  expiresAt: string;
}

/** The skill of a preview, and the names of those that were shown with it. */
export interface PreviewedSkill {
  skill: SourcedSkill;
  dependencies: string[];
}

const lifeMs = previewMinutes * 60_000;

export function rememberPreview(runner: LocalRunner, { skill, dependencies }: PreviewedSkill) {
  const { name, origin, bundle, adaptation } = skill;
  const [id, expiresAt] = [randomUUID(), new Date(Date.now() + lifeMs).toISOString()];
  const previewed: Previewed = {
    name,
    origin,
    digest: adaptation?.sourceDigest ?? bundle.digest,
    adaptation,
    dependencies,
    expiresAt,
  };
  writeAtomically(pathOf(runner, id), stateText(previewed), { durable: false });
  return { id, expiresAt };
}

/**
 * Gives an action the previewed skill's folder as its source has it now, while that source is open. The cache is passed
 * over, as it would keep a commit that is gone.
 */
export function withFetchedAgain<T>(
  runner: LocalRunner,
  id: string,
  action: (previewed: PreviewedSkill) => Promise<T>,
): Promise<T> {
  const { context } = runner;
  const { adaptation: _adaptation, dependencies = [], ...plain } = recall(runner, id);
  return withScratch(runner, (cache) =>
    withSources({ ...context, folders: { ...context.folders, cache } }, async (session) =>
      action({ skill: await fetchPreviewed(runner, session, plain), dependencies }),
    ),
  );
}

/** The files that a preview showed. */
export async function previewedBundle(runner: LocalRunner, id: string): Promise<Bundle> {
  return (await withSources(runner.context, (session) => fetchPreviewed(runner, session, recall(runner, id)))).bundle;
}

export function clearExpiredPreviews({ folder }: LocalRunner): void {
  for (const { name } of readFolder(join(folder, 'previews'))) {
    const path = join(folder, 'previews', name);
    if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > lifeMs) rmSync(path, { force: true });
  }
}

const hint = 'inspect the skill again';

function recall(runner: LocalRunner, id: string): Previewed {
  const previewed = readStateFile<Previewed>(pathOf(runner, id));
  if (previewed && Date.parse(previewed.expiresAt) > Date.now()) return previewed;
  throw new SkillmoatError('preview_expired', `a preview lasts ${previewMinutes} minutes, and this one is over`, {
    hint,
  });
}

async function fetchPreviewed(runner: LocalRunner, session: Session, previewed: Previewed): Promise<SourcedSkill> {
  const { name, origin, digest, adaptation } = previewed;
  const options = { root: runner.folder, policy: await installPolicy(runner) };
  const [skill] = await fetchLocked(session, [{ name, origin, skipLinks: true, adaptation }], options);
  const changed = (how: string) => new SkillmoatError('changed_since_preview', `${how}; nothing was written`, { hint });
  if (skill instanceof SkillmoatError)
    throw hasCode(skill, 'commit_gone', 'skill_gone') ? changed(skill.message) : skill;
  if ((skill!.adaptation?.sourceDigest ?? skill!.bundle.digest) !== digest)
    throw changed(`${name} is no longer what the preview showed`);
  return skill!;
}

function pathOf({ folder }: LocalRunner, id: string): string {
  return join(folder, 'previews', keyOf(id));
}
