/** Tags of the same series with a higher version, newest first. `v1.2` is followed by `v1.10`, but not by `v2.0-beta`. */
export function newerTags(current: string, refs: Iterable<string>): string[] {
  const own = versionOf(current);
  if (!own) return [];
  return [...refs]
    .flatMap((ref) => (ref.startsWith('refs/tags/') && versionOf(ref.slice('refs/tags/'.length))) || [])
    .filter(
      (tag) =>
        tag.prefix === own.prefix &&
        !tag.prerelease &&
        (compare(tag.numbers, own.numbers) || Number(own.prerelease)) > 0,
    )
    .sort((a, b) => compare(b.numbers, a.numbers))
    .map((tag) => tag.name);
}

function versionOf(name: string) {
  const [, prefix, numbers, suffix] = /^(\D*)(\d+(?:[.-]\d+)*)(.*)$/.exec(name) ?? [];
  return numbers ? { name, prefix, numbers: numbers.split(/[.-]/).map(Number), prerelease: suffix !== '' } : undefined;
}

function compare(a: number[], b: number[]): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const difference = (a[index] ?? 0) - (b[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}
