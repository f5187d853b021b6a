import { SkillmoatError, usageError } from '../../error.ts';
import type { Origin } from '../source.ts';
import { download } from './download.ts';
import { folder } from './folder.ts';
import { gitRepository } from './git.ts';
import type { Locked, SourceKind, SpellingContext } from './kind.ts';
import { npm } from './npm.ts';
import { team } from './team.ts';
import { web } from './web.ts';

/** Each under its `kind`, in the order in which they are offered a spelling. */
const kinds = { folder, npm, team, download, git: gitRepository, web };

/** Where skills come from, as parsed from what a user typed or a lock holds. */
export type Source = NonNullable<ReturnType<(typeof kinds)[keyof typeof kinds]['parse']>> & {
  /** A skill named in the spelling itself. */
  skill?: string;
  locked?: Locked;
};

const spellings = 'a source is a folder such as ./skills, OWNER/REPO[/PATH][#REF], or a URL';
const controlCharacter = /[\0-\x1f]/;

export function kindOf(source: Source): SourceKind<Source> {
  return kinds[source.kind];
}

/**
 * Reads every spelling of a source.
 *
 * @example parseSource(context, 'anthropics/skills#v2@pdf') // { kind: 'git', ref: 'v2', skill: 'pdf', ... }
 */
export function parseSource(context: SpellingContext, typed: string): Source {
  const text = typed.trim();
  if (controlCharacter.test(text)) throw usageError(`"${text}" cannot be used as a source`, spellings);
  for (const kind of Object.values(kinds)) {
    const source = kind.parse(text, context);
    if (source) return source;
  }
  throw usageError(`"${text}" is not a source`, text ? `for a folder, write ./${text}; ${spellings}` : spellings);
}

/** The source that a lock entry names. `root` is the folder that the lock's relative paths start from. */
export function sourceOf(origin: Origin, root: string): Source {
  const { sourceType } = origin;
  const kind = Object.values(kinds).find(({ fromLock }) => Object.hasOwn(fromLock, sourceType));
  if (!kind) throw new SkillmoatError('unsupported_source', `sources of type "${sourceType}" are not supported`);
  return { ...kind.fromLock[sourceType]!(origin, root), locked: { origin, root } };
}
