import { unless } from '../error.ts';
import { trackedFiles } from '../git/tracked-files.ts';
import { normalForms } from '../skill/checkout-forms.ts';
import { digestOf } from '../skill/digest.ts';
import { byteOrder } from '../text/order.ts';
import { hashInstalled, isExecutable, keepsModes, listInstalled, type InstalledFile } from './installed-files.ts';
import type { PinnedEntry } from './lock-entry.ts';

/**
 * An entry as it describes a copy that went through git on another system, whose bytes are still the pinned ones.
 * Windows commits no change of an execute bit, and macOS commits every name in composed form.
 */
export function asCheckedOut(folder: string, entry: PinnedEntry, listed?: InstalledFile[]): PinnedEntry {
  const files = listed ?? unless(['ENOENT', 'ENOTDIR', 'ELOOP'], () => listInstalled(folder)) ?? [];
  return withCommittedModes(folder, withNamesOnDisk(folder, entry, files), files);
}

function withNamesOnDisk(folder: string, entry: PinnedEntry, files: InstalledFile[]): PinnedEntry {
  if (files.every(({ path }) => path.normalize('NFC') === path.normalize('NFD'))) return entry;
  const hashes = hashInstalled(folder, files);
  const form = normalForms.find(
    (each) =>
      digestOf(hashes.map((file) => ({ ...file, path: file.path.normalize(each) }))) ===
      (entry.installedDigest ?? entry.digest),
  );
  if (!form) return entry;
  const executables = files.flatMap(({ path }) => (entry.executables?.includes(path.normalize(form)) ? path : []));
  return { ...entry, installedDigest: digestOf(hashes), executables: executables.sort(byteOrder) };
}

/** A bit that was changed on this machine, and not committed, stays an edit. */
function withCommittedModes(folder: string, entry: PinnedEntry, files: InstalledFile[]): PinnedEntry {
  const executables = new Set(entry.executables);
  const differing = keepsModes ? files.filter((file) => isExecutable(file) !== executables.has(file.path)) : [];
  if (differing.length === 0) return entry;
  const tracked = trackedFiles(folder);
  for (const file of differing) {
    if (tracked.get(file.path) !== isExecutable(file)) continue;
    if (!executables.delete(file.path)) executables.add(file.path);
  }
  return { ...entry, executables: [...executables].sort(byteOrder) };
}
