import { basename, join } from 'node:path';
import { childCandidates } from '../../agents/candidates.ts';
import { agentHome } from '../../agents/folders.ts';
import { adapters } from '../../agents/registry.ts';
import { sharedRoots } from '../../catalog/shared.ts';
import { hasCode, messageOf, SkillmoatError } from '../../error.ts';
import { isInside, realPath } from '../../files/read.ts';
import { hearFromTeam } from '../../install/team-news.ts';
import { accountScope } from '../../project/account-scope.ts';
import type { AccountSkill } from '../../protocol/account.ts';
import { connect, transfer } from '../../protocol/connect.ts';
import type { Context } from '../../settings/context.ts';
import { executablesOf } from '../../skill/digest.ts';
import { inParallel } from '../../sources/in-batches.ts';
import { ignoredPaths, type IgnoredPaths } from '../../sources/kinds/folder/ignored-paths.ts';
import { Pins } from '../../trust/pins.ts';
import { foldersOfSetSkills } from '../provision/set-record.ts';
import { provenanceOfFolder } from '../vendor/claim.ts';
import { openBases, type Bases } from './bases.ts';
import { overtaken } from './overtaken.ts';
import { readUploadable, uploadToAccount, vetForAccount, type AccountUpload } from './push.ts';
import { listAccountSkills } from './skills.ts';

export interface AccountSyncOptions {
  exclude?: readonly string[];
  /** Also take skills with `incomplete` and `block` findings. */
  force?: boolean;
  dryRun?: boolean;
  /** Called with the preview if there is something to upload. Throw to stop. */
  confirm?: (preview: Synced[]) => Promise<void>;
}

export interface Synced {
  name: string;
  path: string;
  /**
   * Only `new` and `changed` are uploaded. A `duplicate` has the name of a skill in a nearer folder. The account has
   * moved on from one that is `behind` or in `conflict`.
   */
  status: 'new' | 'changed' | 'unchanged' | 'behind' | 'conflict' | 'provisioned' | 'duplicate' | 'invalid' | 'failed';
  reason?: string;
  /** Its version in the account, once it is there. */
  version?: number;
}

/** Uploads the skills in the project's and the user's agent folders. One that is invalid does not stop the others. */
export async function syncAccount(context: Context, options: AccountSyncOptions = {}): Promise<Synced[]> {
  const api = connect(context, transfer);
  const stored = new Map((await listAccountSkills(context)).map((skill) => [skill.name, skill]));
  await hearFromTeam(context);
  const bases = await openBases(context, api);

  const results: Synced[] = [];
  const uploads = new Map<Synced, AccountUpload>();
  const pins = new Pins(context);
  const taken = new Map<string, string>();
  const provisioned = accountScope(context).sharedFolder;
  const fromSets = foldersOfSetSkills(context);
  const local = localSkills(context);
  const ignoredIn = ignoredPaths(
    context,
    local.flatMap(({ path, unseen }) => (unseen ? [] : path)),
  );
  for (const { path, real, unseen } of local) {
    const name = basename(path);
    if (options.exclude?.includes(name)) continue;
    context.progress(`Reading ${name}`);
    const { upload, ...comparison }: Comparison =
      isInside(provisioned, real) || fromSets.includes(real)
        ? { status: 'provisioned' }
        : unseen
          ? { status: 'invalid', reason: unseen }
          : taken.has(name)
            ? { status: 'duplicate', reason: `${taken.get(name)} comes first` }
            : await compareWithAccount(context, path, stored.get(name), {
                force: options.force,
                ignoredIn,
                bases,
                pins,
              });
    const result = { name, path, ...comparison };
    results.push(result);
    if (upload) uploads.set(result, upload);
    if (comparison.status === 'unchanged' && !options.dryRun) bases.note(path, stored.get(name)!.digest);
    if (upload || comparison.status === 'unchanged') taken.set(name, path);
  }
  if (options.dryRun || uploads.size === 0) return results;
  await options.confirm?.(results);

  let roomHint: string | undefined;
  const send = async ([result, upload]: [Synced, AccountUpload]) => {
    try {
      const pushed = await uploadToAccount(context, api, result.name, upload, stored.get(result.name)?.version ?? 0);
      result.version = pushed.version;
      bases.note(result.path, pushed.digest);
    } catch (error) {
      if (!(error instanceof SkillmoatError)) throw error;
      if (error.code === 'account_full') roomHint = error.hint;
      Object.assign(result, { status: 'failed', reason: error.message });
    }
  };
  await inParallel([...uploads], send, 4);
  if (roomHint) context.warn(`to make room, ${roomHint}`);
  return results;
}

type Comparison = Omit<Synced, 'name' | 'path'> & { upload?: AccountUpload };

async function compareWithAccount(
  context: Context,
  folder: string,
  stored: AccountSkill | undefined,
  { force, ignoredIn, bases, pins }: { force?: boolean; ignoredIn: IgnoredPaths; bases: Bases; pins: Pins },
): Promise<Comparison> {
  try {
    const notices: string[] = [];
    const draft = await readUploadable({ ...context, warn: (notice) => notices.push(notice) }, folder, { ignoredIn });
    // Windows has no execute bits to compare.
    const sameModes =
      process.platform === 'win32' || String(stored?.executables) === String(executablesOf(draft.files));
    const { upstream } = provenanceOfFolder(pins, folder, draft);
    if (stored?.digest === draft.digest && sameModes)
      return upstream && !stored.upstream
        ? { status: 'changed', reason: 'the account does not yet know its source', upload: { bundle: draft, upstream } }
        : { status: 'unchanged', version: stored.version };
    const versions = stored ? await listAccountSkills(context, stored) : [];
    const old = overtaken({ folder, draft, base: bases.of(folder) }, versions);
    if (old) return old;
    const bundle = await vetForAccount({ ...context, warn: () => {} }, folder, draft, force);
    // Of a skill that is sent, its owner must know which files stay behind.
    for (const notice of notices) context.warn(notice);
    return { status: stored ? 'changed' : 'new', upload: { bundle, upstream } };
  } catch (error) {
    if (!(error instanceof SkillmoatError) && !hasCode(error, 'EACCES', 'EPERM')) throw error;
    return { status: 'invalid', reason: messageOf(error) };
  }
}

/** Nearest first, and each once however many links lead to it. Agents keep their own skills in dot-folders. */
function localSkills(context: Context): { path: string; real: string; unseen?: string }[] {
  const roots = sharedRoots(context).filter(({ origin }) => origin !== 'bundled');
  const seen = new Set<string>();
  const own = adapters.map((adapter) => ({
    path: join(agentHome(context, adapter), 'skills'),
    origin: 'user' as const,
  }));
  return [...roots, ...own]
    .flatMap((root) => childCandidates(root).filter(({ path }) => !/[\\/]\./.test(path.slice(root.path.length))))
    .map(({ path, unseen }) => ({ path, real: realPath(path), unseen }))
    .filter(({ real }) => !seen.has(real) && seen.add(real));
}
