import { hasCode, SkillmoatError, usageError } from '../../../error.ts';
import { connect, transfer } from '../../../protocol/connect.ts';
import type { SkillPage } from '../../../protocol/directory.ts';
import type { Context } from '../../../settings/context.ts';
import type { Bundle } from '../../../skill/bundle.ts';
import { compareFiles, digestPattern } from '../../../skill/digest.ts';
import { assertWithinLimits, defaultLimits, type Limits } from '../../../skill/limits.ts';
import { isSlug } from '../../../skill/names.ts';
import { oneLine } from '../../../text/printable.ts';
import { computedHashOf } from '../../computed-hash.ts';
import { cachedContent } from '../../content-cache.ts';
import type { OpenSource, Origin } from '../../source.ts';
import { askForSignature, checkedTeamSignatures } from './team-signature.ts';
import { unpackSkill } from './unpack-skill.ts';

/** One skill of the team's directory: the locked version, else the newest approved one. Its origin names no server. */
export async function openTeam(context: Context, name: string, version?: string): Promise<OpenSource> {
  const source = `team:${name}`;
  if (!isSlug(name))
    throw usageError(`"${oneLine(source, 80)}" names no skill`, 'write team:NAME; `skillmoat find --team` lists them');
  context.progress(`Fetching ${source}`);
  const page = await connect(context, { timeoutMs: 10_000 })
    .getSkill({ params: { name }, query: { version: version === undefined ? undefined : Number(version) } })
    .catch((error: unknown) => Promise.reject(explained(error, version ? `version ${version} of ${name}` : name)));
  if (page.status !== 'approved') throw notApproved(page);

  return {
    label: source,
    discover: async () => [{ name, description: page.description, path: name, rank: 0 }],
    async read(_, { limits = defaultLimits } = {}) {
      const [bundle, signed] = await Promise.all([
        fromCache(context, page, limits) ?? download(context, page, limits),
        askForSignature(context, page).catch((error: unknown) => Promise.reject(explained(error, name))),
      ]);
      return {
        name,
        bundle,
        teamSignatures: await checkedTeamSignatures(context, page, bundle, signed),
        origin: { source, sourceType: 'team', version: String(page.version), ...copiedFrom(page) },
        // A server of release 0.1.0 lists none.
        listedNeeds: page.needs?.map((needed) => needed.name),
        computedHash: computedHashOf(bundle.files),
        publishedAt: new Date(page.submittedAt),
      };
    },
  };
}

function copiedFrom({ upstream }: SkillPage): Pick<Origin, 'copiedFrom'> {
  if (!upstream) return {};
  const { source, sourceType, sourceBaseUrl, licence } = upstream;
  return { copiedFrom: { source, sourceType, ...(sourceBaseUrl && { sourceBaseUrl }), ...(licence && { licence }) } };
}

/** A digest leaves out execute bits, so the cache may hold another version's. */
function fromCache(context: Context, { name, digest, report }: SkillPage, limits: Limits): Bundle | undefined {
  const bundle = digestPattern.test(digest) ? cachedContent(context, digest) : undefined;
  if (!bundle || compareFiles(bundle.files, report.files).some(({ change }) => change === 'mode')) return undefined;
  assertWithinLimits(bundle.files, limits, name);
  return bundle;
}

async function download(context: Context, page: SkillPage, limits: Limits): Promise<Bundle> {
  const { name, version } = page;
  return unpackSkill(page, await connect(context, transfer).downloadSkill({ params: { name, version } }), limits);
}

function notApproved({ name, version, status, decision }: SkillPage): SkillmoatError {
  const what = `version ${version} of team:${name}`;
  if (status === 'pending')
    return new SkillmoatError('not_approved', `${what} waits for an admin's review`, { kind: 'refused' });
  const reason = oneLine(decision?.reason ?? 'no reason was given');
  return new SkillmoatError(status, `${what} was ${status}: ${reason}`, { kind: 'refused' });
}

/** In the codes by which `install` and `check` tell a source that is down from a skill that is gone. */
function explained(error: unknown, what: string): unknown {
  if (hasCode(error, 'not_found')) {
    return new SkillmoatError('skill_gone', `your team's directory has no ${oneLine(what, 100)}`, {
      hint: 'see what it has with `skillmoat find --team`',
    });
  }
  if (!hasCode(error, 'unreachable', 'unavailable', 'unexpected_answer')) return error;
  return new SkillmoatError('source_unreachable', error.message, {
    hint: "check that your team's server is up",
    cause: error,
  });
}
