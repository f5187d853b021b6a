/*
 * A project's lock has two other readers that cannot change: the `skills` CLI and release 0.1.0. An entry that one of
 * them would get wrong is stored in a form that it passes over or refuses, and is read back as it was.
 *
 * Release 0.1.0 knows only a source's plain files, and would report any others as tampered with. It quotes a `source`
 * or `sourceType` that it cannot open, so one of those carries a note.
 */
import { isRecord } from '../text/record.ts';
import { ordered, type LockEntry } from './lock-entry.ts';

const note = ' (needs Skillmoat 0.2.0; upgrade if yours is older)';
const pluginType = `plugin${note}`;

/** The `skills` CLI acts on these types, so their note goes in `source`. It prefers `sourceUrl` to that field. */
const peerTypes = ['github', 'local', 'well-known', 'node_modules'];
/** These have no `sourceUrl` of their own in a project's lock. */
const typesWithoutUrl: unknown[] = ['github', 'local'];

/** An entry as a project's lock holds it. */
export function storedEntry(entry: LockEntry): object {
  const { source, sourceUrl, sourceType, skillPath, sourceDigest, digest } = entry;
  // The `skills` CLI fails on a name that is no skill's, but passes over an entry with no source.
  if (entry.wholePlugin) {
    const wholePlugin = { source, sourceUrl, sourceType, skillPath };
    return { ...entry, source: '', sourceUrl: undefined, sourceType: pluginType, skillPath: undefined, wholePlugin };
  }
  if (!sourceDigest || sourceDigest === digest) return entry;
  if (!peerTypes.includes(sourceType)) return { ...entry, sourceType: sourceType + note };
  return ordered({
    ...entry,
    source: source + note,
    sourceUrl: typesWithoutUrl.includes(sourceType) ? source : sourceUrl,
  });
}

/** The reverse of `storedEntry`, for what has not been validated yet. */
export function unstoredEntry(stored: unknown): unknown {
  if (!isRecord(stored)) return stored;
  const { source, sourceType, wholePlugin } = stored;
  // People review `source`, so only an empty one gives way to another.
  if (source === '' && sourceType === pluginType && isRecord(wholePlugin)) {
    const { source, sourceUrl, sourceType, skillPath } = wholePlugin;
    return ordered({ ...stored, source, sourceUrl, sourceType, skillPath, wholePlugin: true });
  }
  if (hasNote(sourceType)) return { ...stored, sourceType: sourceType.slice(0, -note.length) };
  if (!hasNote(source)) return stored;
  const sourceUrl = typesWithoutUrl.includes(sourceType) ? undefined : stored.sourceUrl;
  return { ...stored, source: source.slice(0, -note.length), sourceUrl };
}

function hasNote(value: unknown): value is string {
  return typeof value === 'string' && value.endsWith(note);
}
