import type { ArchiveFormat } from '../../archive/format.ts';
import type { Limits } from '../../skill/limits.ts';

/** A skill's limits, with room for entries that are not its files, and for the headers that a tar's size includes. */
export function archiveLimits(limits: Limits, format?: ArchiveFormat): Limits {
  const headerBytes = format === 'zip' ? 0 : 4 * 1024 ** 2;
  return { ...limits, files: limits.files * 4, totalBytes: limits.totalBytes + headerBytes };
}
