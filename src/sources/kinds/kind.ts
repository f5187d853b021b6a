import type { Context } from '../../settings/context.ts';
import type { Session } from '../session.ts';
import type { OpenSource, Origin } from '../source.ts';

export type SpellingContext = Pick<Context, 'cwd' | 'home' | 'env'>;

/** The lock entry that a source was read from, and the folder that the lock's relative paths start from. */
export interface Locked {
  origin: Origin;
  root: string;
}

/** All that is particular to one kind of source. Only `open` touches disk or network. */
export interface SourceKind<Parsed extends { kind: string }> {
  /** `undefined` for a spelling of another kind. */
  parse(text: string, context: SpellingContext): Parsed | undefined;
  /** Reads a lock entry, by its `sourceType`. People review `source`, so no other field may send the fetch elsewhere. */
  fromLock: Record<string, (origin: Origin, root: string) => Parsed>;
  /** The names by which policy can allow it. Messages use the first. */
  names(source: Parsed, root: string): string[];
  /** Opens the newest version that the spelling or lock entry allows. */
  open(session: Session, source: Parsed, locked?: Locked): Promise<OpenSource>;
}
