import { findSecrets } from './find-secrets.ts';
import { issuedTokens } from './secret-shapes.ts';

const urlCredentials = /(:\/\/)(?!git@)[^\s/@]{1,512}@/g;
const tokenStarts = [...issuedTokens.map(([, start]) => start), 'eyJ'];
const knownTokens = new RegExp(`\\b(${tokenStarts.join('|')})[\\w.-]{16,}`, 'g');
const bearer = /\b(Bearer|Basic) (?=[a-z]*[\dA-Z_=-][a-z]*[\dA-Z_=-])[\w.~+/=-]{12,}/g;
const assignment =
  /((?:token|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|signature)["']?(?:=|: ?(?=["']))["']?)(?![$<{*])[^\s"'&]{6,}/gi;
const privateKey = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w\s+/=\\*]+/g;

/** For messages and logs: replaces whatever may be a credential with `***`, keeping enough to tell what it was. */
export function maskSecrets(text: string): string {
  return maskFoundSecrets(text)
    .replace(privateKey, '$1***')
    .replace(urlCredentials, '$1***@')
    .replace(knownTokens, '$1***')
    .replace(bearer, '$1 ***')
    .replace(assignment, '$1***');
}

/**
 * For code and patches: masks only what `findSecrets` finds, and keeps every line break. A looser mask would spoil
 * code, and could be used to hide some from a reviewer.
 */
export function maskFoundSecrets(text: string): string {
  let masked = '';
  let done = 0;
  for (const { start, end } of findSecrets(text)) {
    masked += text.slice(done, start) + text.slice(start, end).replace(/\S+/g, '***');
    done = end;
  }
  return masked + text.slice(done);
}
