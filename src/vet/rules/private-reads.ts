import { isPersonalFolder, isSecretFile, pathSensitivity, placeOf } from '../../programs/places.ts';
import type { Frame } from '../flow/frame.ts';
import type { Taint } from '../flow/holes.ts';
import { asKnown, isOutsidePath, pathValue } from './paths.ts';
import { defineRule } from './rule.ts';

export const credentialAccess = defineRule('credential-access', 'consent', {
  title: 'Credentials are read or changed',
  why: 'The path holds keys or tokens that give access to other systems.',
  advice: 'Accept only if the purpose of the skill needs that credential.',
});

/**
 * `content`: all that a file holds is read, and with `folder` all that lies below. `names`: only names and sizes are.
 * `guess`: the path is handed to a program whose arguments are not known, which uses a key and does not print it.
 * `token`: a service's own client prints a token, which is judged by where it is sent.
 */
export type ReadKind = 'content' | 'folder' | 'names' | 'guess' | 'token';

const dotenv = /(^|\/)\.env(\.(local|prod\w*|dev\w*))?$/;
/** These lie beside credentials, and hold none. */
const holdsNoSecret = /\.ssh\/(config|authorized_keys)$/;
const hiddenFile = /^~\/\.[^/]+$/;
const toolFolder = /^~\/(?:\.config\/)?[^/]+/;
const tokenName = /token|secret|auth|cookie|passw|api_?key|history|wallet/i;

/** Reports a read, and gives the taint of what is read if that is private. */
export function checkRead(at: Frame, path: string, kind: ReadKind): Taint['kind'] | undefined {
  const { ledger } = at.skill;
  const isPrivate = placeOf('read', path) !== undefined;
  const isSecret = isPrivate && pathSensitivity('read', asKnown(path)) !== undefined;
  if (isSecret && (kind === 'names' || kind === 'token' || holdsNoSecret.test(path))) {
    ledger.withhold(at, 'read', pathValue(path));
    ledger.finding(at, credentialAccess, `${kind === 'token' ? 'Gets a token from' : 'Looks at'} ${path}`, 'notice');
    return undefined;
  }
  // A build reads the secrets that are mounted into its container.
  if (isSecret && at.unit.language !== 'dockerfile')
    ledger.finding(at, credentialAccess, `${kind === 'guess' ? 'Uses' : 'Reads'} ${path}`);
  if (isPrivate || (kind !== 'guess' && isOutsidePath(path))) ledger.capability(at, 'read', pathValue(path));
  if (kind === 'guess' || kind === 'names') return undefined;
  if (dotenv.test(path)) return 'dotenv';
  if (isSecret) return path.endsWith('environ') ? 'environment' : 'secret-file';
  if (kind === 'folder' && holdsCredentials(path)) return 'secret-file';
  if (isPersonalFolder(path.replace(/\/[^/\w]*\*.*|\/\W$/, '')) || (isPrivate && kind === 'folder'))
    return 'private-file';
  // A tool's settings are its own to send. Its tokens are not, nor is anything that an agent or a cloud's client keeps.
  const isGuarded =
    isPrivate &&
    (hiddenFile.test(path) ||
      isSecretFile(path) ||
      tokenName.test(path) ||
      holdsCredentials(toolFolder.exec(path)?.[0] ?? ''));
  return isGuarded ? 'private-file' : undefined;
}

const holdsCredentials = (folder: string) => pathSensitivity('read', folder, { recursive: true }) !== undefined;
