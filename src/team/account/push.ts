import { basename } from 'node:path';
import { writeArchive } from '../../archive/write-archive.ts';
import { onlySkill } from '../../author/find-skills.ts';
import { prepareRelease } from '../../author/prepare-release.ts';
import { readDraft, type DraftOptions } from '../../author/read-draft.ts';
import { SkillmoatError, ignoring } from '../../error.ts';
import { hearFromTeam } from '../../install/team-news.ts';
import type { AccountSkill } from '../../protocol/account.ts';
import type { Client } from '../../protocol/client.ts';
import { connect, transfer } from '../../protocol/connect.ts';
import { asQuery, type VersionProvenance } from '../../protocol/provenance.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { Pins } from '../../trust/pins.ts';
import { assertUploadable } from '../contract.ts';
import { provenanceOfFolder } from '../vendor/claim.ts';
import { openBases } from './bases.ts';
import { conflictHint } from './overtaken.ts';

export interface PushOptions {
  /** The skill's folder, whose name is the skill's. By default, the working folder. */
  path?: string;
  /** Go on despite `incomplete` and `block` findings. A secret is refused all the same. */
  force?: boolean;
  /** Go on although the account has had a newer version since this folder was last pushed or pulled. */
  replace?: boolean;
}

export type AccountUpload = { bundle: Bundle } & Pick<VersionProvenance, 'upstream'>;

/** `changed` is false, and no version was made, if the account had these files already. */
export type Pushed = AccountSkill & { changed: boolean };

/**
 * Uploads a skill as the newest version in the user's account.
 *
 * @example (await pushAccountSkill(context, { path: 'skills/pdf' })).version
 */
export async function pushAccountSkill(context: Context, options: PushOptions = {}): Promise<Pushed> {
  const api = connect(context, transfer);
  const folder = onlySkill(context, options.path);
  const draft = await readUploadable(context, folder);
  await hearFromTeam(context);
  const bundle = await vetForAccount(context, folder, draft, options.force);
  const name = basename(folder);
  const bases = await openBases(context, api);
  const base = options.replace ? undefined : bases.of(folder);
  const newest = base ? await newestVersion(api, name) : undefined;
  if (newest && newest.digest !== base && newest.digest !== bundle.digest) {
    throw new SkillmoatError('stale', `version ${newest.version} of ${name} did not come from this folder`, {
      hint: conflictHint(name),
    });
  }
  const { upstream } = provenanceOfFolder(new Pins(context), folder, bundle);
  const pushed = await uploadToAccount(context, api, name, { bundle, upstream }, newest?.version);
  bases.note(folder, pushed.digest);
  return pushed;
}

async function newestVersion(api: Client, name: string): Promise<AccountSkill | undefined> {
  return api.getAccountSkill({ params: { name } }).catch(ignoring('not_found'));
}

export async function readUploadable(context: Context, folder: string, options?: DraftOptions): Promise<Bundle> {
  const draft = await readDraft(context, folder, options);
  assertUploadable(basename(folder), draft);
  return draft;
}

/** A skill for its author's own use need meet only the server's contract, so what `validate` finds is a warning. */
export async function vetForAccount(context: Context, folder: string, draft: Bundle, force?: boolean): Promise<Bundle> {
  return (await prepareRelease(context, folder, { force, draft, tolerate: 'all' })).bundle;
}

/** `after` is the version that the upload is meant to follow. A secret that `vetForAccount` let by is waived. */
export async function uploadToAccount(
  context: Context,
  api: Client,
  name: string,
  { bundle, upstream }: AccountUpload,
  after?: number,
): Promise<Pushed> {
  context.progress(`Uploading ${name}`);
  return api.pushAccountSkill({
    params: { name },
    query: { after, secrets: 'allow', upstream: asQuery({ upstream }).upstream },
    body: await writeArchive(bundle.files),
  });
}
