import { matchesWildcard } from '../text/wildcard.ts';
import type { PolicyFile } from './policy.ts';

const ownSources = {
  'team:': "nobody can install from this server's directory",
  'account:': 'nobody can provision or run their account skills',
};

/** What a policy shuts out that its author is unlikely to have meant. */
export function policyWarnings({ allowedSources }: PolicyFile = {}): string[] {
  if (!allowedSources) return [];
  const allowsSome = (prefix: string) =>
    allowedSources.some((pattern) => pattern.startsWith(prefix) || matchesWildcard(pattern, prefix));
  return Object.entries(ownSources)
    .filter(([prefix]) => !allowsSome(prefix))
    .map(([prefix, effect]) => `\`allowedSources\` lacks \`${prefix}*\`, so ${effect}.`);
}
