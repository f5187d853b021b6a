/**
 * Loads one of this server's pages anew, so that nothing read for one person is shown to the next. Any other address
 * leads to the front page. It never resolves, so whatever waits for it stays busy until the page goes.
 */
export function loadAfresh(address?: string): Promise<never> {
  location.replace(ownPath(address));
  return new Promise(() => {});
}

export function ownPath(address = '/'): string {
  if (!URL.canParse(address, location.origin)) return '/';
  const { origin, pathname, search } = new URL(address, location.origin);
  return origin === location.origin && !pathname.startsWith('//') ? pathname + search : '/';
}
