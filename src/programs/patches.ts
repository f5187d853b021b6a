const header =
  /^(?:(?:\+\+\+|---) "?([^\t\r\n"]+)|(?:rename|copy) (?:to|from) "?([^\r\n"]+)|diff --git \S+ "?(b\/[^\r\n"]+))/gm;
const mostFiles = 2000;

/** The files that a unified diff changes, without git's `a/` and `b/`. */
export function pathsInPatch(text: string): string[] {
  const named = [...text.matchAll(header)].map(
    ([, side, moved, binary]) => moved ?? (side ?? binary!).replace(/^[ab]\//, ''),
  );
  return [...new Set(named)].filter((path) => path !== '/dev/null').slice(0, mostFiles);
}
