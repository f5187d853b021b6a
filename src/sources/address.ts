import { usageError } from '../error.ts';

/** A spelling without its `#fragment`, and with a forge's short forms written out. */
export function addressIn(text: string): string {
  return text
    .replace(/#.*/s, '')
    .replace(/^github:/, '')
    .replace(/^gitlab:/, 'gitlab.com/')
    .replace(/^(?=((www\.)?github|gitlab)\.com\/)/i, 'https://');
}

/** `undefined` for an address that is not http or https. */
export function webAddress(address: string): URL | undefined {
  if (!/^https?:\/\//i.test(address)) return undefined;
  const url = URL.parse(address);
  if (!url) throw usageError(`"${address}" is not a valid URL`);
  if (url.host === 'www.github.com') url.host = 'github.com';
  return url;
}

/** The URL as a lock may hold it: an http(s) password or token is removed, and so is any other scheme's password. */
export function withoutCredentials(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, '$1@');
}

/** @example namesOfAddress({ url: 'git@github.com:o/r.git' }) // ['o/r', 'github.com/o/r', 'git@github.com:o/r.git'] */
export function namesOfAddress(source: { url: string }): string[] {
  const url = withoutCredentials(source.url);
  const place = url
    .replace(/^\w+:\/\/([^/@]*@)?/, '')
    .replace(/^[^/@]*@([^/:]*):/, '$1/')
    .replace(/(\.git)?\/*$/, '');
  return [...(place.startsWith('github.com/') ? [place.slice('github.com/'.length)] : []), place, url];
}

/** A site as a lock's `source` names it: its host without `www.` or a port. */
export function siteName(address: string): string {
  return URL.parse(address)?.hostname.replace(/^www\./, '') ?? '';
}
