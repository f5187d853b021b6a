import type { Policy } from '../../policy/policy.ts';
import { forbiddenBy, hostRefusals, sourceRefusals } from '../../policy/refusals.ts';
import { ApiError } from '../../protocol/errors.ts';
import { previewMinutes, type Preview } from '../../protocol/link/skills.ts';
import { oneLine } from '../../text/printable.ts';
import { minute, now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import { badAnswer } from '../runners/relay.ts';
import { teamPolicy } from '../settings/settings.ts';

interface PreviewFacts extends Pick<Preview, 'source' | 'name' | 'commit' | 'digest'> {
  /** What the team's policy, which the runner does not have, holds against it. A host outside its list needs `accept`. */
  objection?: { message: string; acceptable: boolean };
}

export async function notePreview(db: Queries, projectId: string, preview: Preview): Promise<void> {
  const { id, source, name, commit, digest } = preview;
  if (!/^[\w.:-]{1,200}$/.test(id)) throw badAnswer('inspect');
  const facts: PreviewFacts = {
    source: oneLine(source, 500),
    name: oneLine(name, 200),
    commit: oneLine(commit, 64),
    digest: oneLine(digest, 100),
    objection: objectionTo(preview, await teamPolicy(db)),
  };
  const row = { expiresAt: now(previewMinutes * minute), facts: JSON.stringify(facts) };
  await db.deleteFrom('previews').where('expiresAt', '<', now()).execute();
  await db
    .insertInto('previews')
    .values({ projectId, id, ...row })
    .onConflict((conflict) => conflict.columns(['projectId', 'id']).doUpdateSet(row))
    .execute();
}

export async function requirePreview(db: Queries, projectId: string, id: string): Promise<PreviewFacts> {
  const previews = db.selectFrom('previews').select('facts').where('projectId', '=', projectId);
  const row = await previews.where('id', '=', id).where('expiresAt', '>', now()).executeTakeFirst();
  if (row) return JSON.parse(row.facts) as PreviewFacts;
  throw new ApiError(410, 'preview_expired', `a preview lasts ${previewMinutes} minutes, and this one is gone`, {
    hint: 'inspect the skill again',
  });
}

function objectionTo({ source, report, dependencies = [] }: Preview, policy: Policy): PreviewFacts['objection'] {
  const capabilities = [{ report }, ...dependencies].flatMap((skill) => skill.report.capabilities);
  const object = (message: string, acceptable = false) => ({ message: oneLine(message, 500), acceptable });
  const url = source.includes('://') ? source.replace(/\.git$/, '') : `https://github.com/${source}`;
  const [refusal] = [
    ...sourceRefusals(policy, [source, url, url.replace(/^\w+:\/\//, '')]),
    ...forbiddenBy(policy, capabilities),
  ];
  const [host] = hostRefusals(policy, capabilities);
  return refusal ? object(refusal) : host ? object(`its host ${host}`, true) : undefined;
}
