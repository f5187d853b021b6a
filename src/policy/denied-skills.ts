import { matchesWildcard } from '../text/wildcard.ts';
import type { Policy } from './policy.ts';

interface Identity {
  names?: readonly string[];
  sourceNames?: readonly string[];
  upstreamNames?: readonly string[];
  digests: readonly (string | undefined)[];
}

/** Without one of these a pattern is of a skill's name, so `*pdf*` does not deny all of `acme/pdf-tools`. */
const beyondName = /[/:@]/;

export function deniedRefusals(
  policy: Policy,
  { names = [], sourceNames = [], upstreamNames = [], digests }: Identity,
): string[] {
  if (!policy.some(({ deniedSkills }) => deniedSkills)) return [];
  const inFull = [
    ...[...sourceNames, ...upstreamNames].flatMap((source) => [source, ...names.map((name) => `${source}@${name}`)]),
    ...digests.flatMap((digest) => digest ?? []),
  ];
  const denies = (pattern: string) =>
    (beyondName.test(pattern) ? inFull : names).some((name) =>
      matchesWildcard(pattern.toLowerCase(), name.toLowerCase()),
    );
  return policy.flatMap(({ path, deniedSkills }) => {
    const pattern = deniedSkills?.find(denies);
    return pattern === undefined ? [] : `${path} has ${pattern} under deniedSkills`;
  });
}
