import type { SourceKind } from './kind.ts';

const named = (text: string) => ({ kind: 'team' as const, name: text.replace(/^team:/, '') });

/** `team:NAME`, from the server that the user is signed in to. */
export const team: SourceKind<{ kind: 'team'; name: string }> = {
  parse: (text) => (text.startsWith('team:') ? named(text) : undefined),
  fromLock: { team: ({ source }) => named(source) },
  names: ({ name }) => [`team:${name}`],
  open: async ({ context }, { name }, locked) =>
    (await import('./team/open-team.ts')).openTeam(context, name, locked?.origin.version),
};
