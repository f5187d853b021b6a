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
