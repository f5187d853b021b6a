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

/** A site as a lock's `source` names it: its host without `www.` or a port. */
export function siteName(address: string): string {
  return URL.parse(address)?.hostname.replace(/^www\./, '') ?? '';
}
