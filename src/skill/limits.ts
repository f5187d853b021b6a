import { SkillmoatError } from '../error.ts';
import { count, formatBytes } from '../text/wording.ts';

/** The most that one skill may hold. */
export interface Limits {
  files: number;
  fileBytes: number;
  totalBytes: number;
}

const megabyte = 1024 ** 2;

export const defaultLimits: Limits = { files: 5000, fileBytes: 25 * megabyte, totalBytes: 200 * megabyte };
export const teamLimits: Limits = { files: 1000, fileBytes: 5 * megabyte, totalBytes: 50 * megabyte };

/** Returns a function to call with each file before it is read. It throws `too_large` once a limit is passed. */
export function limitMeter(limits: Limits, skill = 'the skill'): (path: string, size: number) => void {
  let files = 0;
  let total = 0;
  const over = (what: string) => new SkillmoatError('too_large', what, { kind: 'refused' });
  return (path, size) => {
    if (++files > limits.files) throw over(`${skill} has more than the limit of ${count(limits.files, 'file')}`);
    if (size > limits.fileBytes)
      throw over(`${path} in ${skill} is over the limit of ${formatBytes(limits.fileBytes)} a file`);
    if ((total += size) > limits.totalBytes)
      throw over(`${skill} is over the limit of ${formatBytes(limits.totalBytes)} in all`);
  };
}

/** Holds files that are already in memory to the limits. */
export function assertWithinLimits(
  files: readonly { path: string; bytes: Uint8Array }[],
  limits: Limits,
  skill: string,
): void {
  const meter = limitMeter(limits, skill);
  for (const { path, bytes } of files) meter(path, bytes.length);
}
