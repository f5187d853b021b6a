import { basename } from 'node:path';
import { writeArchive } from '../../archive/write-archive.ts';
import { onlySkill } from '../../author/find-skills.ts';
import { prepareRelease } from '../../author/prepare-release.ts';
import { readDraft, type DraftOptions } from '../../author/read-draft.ts';
import { hearFromTeam } from '../../install/team-news.ts';
import type { AccountSkill } from '../../protocol/account.ts';
import type { Client } from '../../protocol/client.ts';
import { connect, transfer } from '../../protocol/connect.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { assertUploadable } from '../contract.ts';

export interface PushOptions {
  /** The skill's folder, whose name is the skill's. By default, the working folder. */
  path?: string;
  /** Go on despite `incomplete` and `block` findings. A secret is refused all the same. */
  force?: boolean;
}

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
  return upload(context, api, basename(folder), await vetForAccount(context, folder, draft, options.force));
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

export async function upload(context: Context, api: Client, name: string, bundle: Bundle): Promise<Pushed> {
  context.progress(`Uploading ${name}`);
  return api.pushAccountSkill({ params: { name }, body: await writeArchive(bundle.files) });
}
