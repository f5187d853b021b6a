import { SkillmoatError, usageError } from '../error.ts';
import { readText } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { oneLine } from '../text/printable.ts';
import { stringOf } from '../text/record.ts';
import type { Context } from './context.ts';
import { parseSettings } from './settings-file.ts';
import { credentialsPath } from './team-configured.ts';

/** A team server, and the token that is meant for it. Only a public directory answers without one. */
export interface Server {
  url: string;
  token?: string;
}

/** What `login` keeps. */
export interface Credentials extends Server {
  token: string;
  /** Set if the token was made for this login alone, so that it ends with it. */
  tokenId?: string;
}

/**
 * The server in `SKILLMOAT_URL`, else the one signed in to. The stored token goes only with the address stored beside
 * it, and no file of a project has a say in either.
 */
export function currentServer(context: Context): Server {
  const { SKILLMOAT_URL: address = '', SKILLMOAT_TOKEN: given = '' } = context.env;
  const named = address.trim() ? serverUrl(address) : undefined;
  const token = given.trim() ? cleanToken(given) : undefined;
  if (named && token) return { url: named, token };
  const stored = readCredentials(context);
  const url = named ?? stored?.url;
  if (url) return { url, token: token ?? (stored?.url === url ? stored.token : undefined) };
  throw new SkillmoatError('not_signed_in', 'you are not signed in to a team server', {
    hint: 'run `skillmoat login URL`, or set SKILLMOAT_URL and SKILLMOAT_TOKEN',
  });
}

export function readCredentials(context: Context): Credentials | undefined {
  const path = credentialsPath(context);
  const text = readText(path);
  if (text === undefined) return undefined;
  const { version, url, token, tokenId } = parseSettings(path, text);
  if (version === 1 && typeof url === 'string' && typeof token === 'string')
    return { url, token, tokenId: stringOf(tokenId) };
  throw new SkillmoatError('invalid_settings', `${path} has an unknown format`, {
    hint: 'upgrade Skillmoat, or run `skillmoat login URL` again',
  });
}

export function writeCredentials(context: Context, credentials: Credentials): void {
  const text = `${JSON.stringify({ version: 1, ...credentials }, null, 2)}\n`;
  writeAtomically(credentialsPath(context), text, { mode: 0o600 });
}

/** @example serverUrl('Skills.example.com/') // 'https://skills.example.com' */
export function serverUrl(typed: string): string {
  const text = typed.trim();
  const url = URL.parse(text.includes('://') ? text : `${isLoopback(`http://${text}`) ? 'http' : 'https'}://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    throw usageError(`"${oneLine(text, 200)}" is not a server's address`, 'write it as https://skills.example.com');
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(URL.parse(url)?.hostname ?? '');
}

export function cleanToken(typed: string): string {
  const token = typed.trim();
  if (/^[!-~]+$/.test(token)) return token;
  throw usageError('that is not an API token', 'a token is one word that starts with smt_');
}
