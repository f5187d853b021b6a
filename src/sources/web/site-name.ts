/** A site as a lock's `source` names it: its host without `www.` or a port. */
export function siteName(address: string): string {
  return URL.parse(address)?.hostname.replace(/^www\./, '') ?? '';
}
