import { SkillmoatError } from '../error.ts';
import { findSecrets } from '../text/find-secrets.ts';
import { oneLine } from '../text/printable.ts';
import { isManifestName } from './manifest/manifest.ts';

/** An archive's files from the skill's root. People zip the skill's folder as often as what is in it. */
export function withoutWrapper<Entry extends { path: string }>(entries: Entry[]): Entry[] {
  const wrapper = entries[0]?.path.replace(/\/.*/s, '/') ?? '';
  const isWrapped = !entries.some(({ path }) => isManifestName(path) || !path.startsWith(wrapper));
  return isWrapped && wrapper.endsWith('/')
    ? entries.map((entry) => ({ ...entry, path: entry.path.slice(wrapper.length) }))
    : entries;
}

/** A team server takes no links. */
export function linkRefusal(path: string): SkillmoatError {
  return new SkillmoatError('invalid_skill', `${oneLine(path, 200)} is a link`, {
    hint: 'put a copy of the file in its place',
  });
}

/** The quick look that needs no scan: it opens no archive or document. */
export function holdsSecret(bytes: Uint8Array): boolean {
  return findSecrets(new TextDecoder().decode(bytes)).length > 0;
}
