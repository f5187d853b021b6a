import { hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { hasCode, SkillmoatError, usageError } from '../error.ts';
import { keyOf } from '../files/hash.ts';
import { statOf } from '../files/read.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { pairingMinutes } from '../protocol/link/routes.ts';
import { serverApi } from '../run/server-api.ts';
import type { Context } from '../settings/context.ts';
import { keepFromRuns } from '../settings/kept-from-runs.ts';
import { userSettingsPath } from '../settings/settings-file.ts';
import { cleanToken, isLoopback, serverUrl } from '../settings/team-credentials.ts';
import { readRunnerPolicy } from './policy.ts';
import type { LocalRunner } from './runner.ts';

export interface PairingOptions {
  /** With `code`, pairs anew. Without them, the stored pairing is used. */
  url?: string;
  code?: string;
  /** By default the machine's. */
  name?: string;
  /** Where projects may be, unless the settings say. By default those given before, else the folder it was paired in. */
  folders?: readonly string[];
  /** Allows plain HTTP to another machine. */
  insecure?: boolean;
  /** Where the pairing and the state are kept, for several runners on one machine. */
  data?: string;
}

interface Pairing {
  url: string;
  token: string;
  id: string;
  name: string;
  folders: string[];
  /** So that a service whose command line holds the code can be restarted. */
  codeKey: string;
}

/**
 * This machine's runner, which is paired first if a new code is given.
 *
 * @example await serveAsRunner(await pairedRunner(context, { url, code }));
 */
export async function pairedRunner(context: Context, options: PairingOptions): Promise<LocalRunner & { name: string }> {
  const data = resolve(context.cwd, options.data ?? join(context.folders.state, 'runner'));
  // By this name the guard knows it as a credential, wherever it is.
  const path = join(data, 'skillmoat/credentials.json');
  const stored = readStateFile<Pairing>(path);
  const url = options.url === undefined ? stored?.url : serverUrl(options.url);
  const code = options.code?.trim();
  const given = (options.folders ?? []).map((folder) => existingFolder(context, folder));
  const folders = given.length > 0 ? given : (stored?.folders ?? withoutRoot([context.cwd]));

  if (given.length > 0 && readRunnerPolicy({ context, defaultFolders: [] }).folders.length > 0)
    context.warn(`--folder has no effect while runner.folders is set in ${userSettingsPath(context)}`);

  const isPaired = stored && stored.url === url && (!code || keyOf(code) === stored.codeKey);
  const pairing = { ...(isPaired ? stored : await pair(context, url, code, options)), folders };
  keepFromRuns(context, [dirname(path), join(data, keyOf(pairing.id))]);
  writeAtomically(path, stateText(pairing), { mode: 0o600 });
  return {
    context,
    name: pairing.name,
    server: { url: pairing.url, token: pairing.token },
    pairingFile: path,
    folder: join(data, keyOf(pairing.id)),
    defaultFolders: folders,
  };
}

/** A service often starts in `/`, which must not open the whole disk by default. */
export function withoutRoot(folders: string[]): string[] {
  return folders.filter((folder) => dirname(folder) !== folder);
}

async function pair(context: Context, url: string | undefined, code: string | undefined, options: PairingOptions) {
  if (!url || !code)
    throw usageError(
      `this machine is not paired with ${url ?? 'a server'}`,
      "get a code from the server's Runners page, then run `skillmoat runner --url URL --code CODE`",
    );
  if (url.startsWith('http:') && !isLoopback(url) && !options.insecure)
    throw usageError(
      `${url} is not encrypted, so anyone on the way could command this runner`,
      'use its https address, or pass --insecure on a network that you trust',
    );
  const refused = () =>
    new SkillmoatError('invalid_code', `${url} does not accept that code`, {
      hint: `a code works once, for ${pairingMinutes} minutes; get another from the server's Runners page`,
    });
  try {
    const api = serverApi(context, { url, token: cleanToken(code) });
    return { url, codeKey: keyOf(code), ...(await api.pairRunner({ body: { name: options.name ?? hostname() } })) };
  } catch (error) {
    throw hasCode(error, 'unauthenticated', 'usage') ? refused() : error;
  }
}

function existingFolder({ cwd }: Context, typed: string): string {
  const folder = resolve(cwd, typed);
  if (!statOf(folder)) throw usageError(`there is no folder ${folder}`);
  return folder;
}
