import { teamLimits, type Limits } from '../../skill/limits.ts';

/** A skill's limits, with room for an archive's own headers and folders, and for what macOS adds to one. */
export const archiveLimits: Limits = {
  ...teamLimits,
  files: teamLimits.files * 4,
  totalBytes: teamLimits.totalBytes + 4 * 1024 ** 2,
};
