import type { Bundle } from '../skill/bundle.ts';
import { assertWithinLimits, teamLimits } from '../skill/limits.ts';
import { strictDescription } from '../skill/strict-manifest.ts';

/** Throws what the server would answer to this upload, before any of it is sent. */
export function assertUploadable(name: string, bundle: Bundle): void {
  strictDescription(name, bundle);
  assertWithinLimits(bundle.files, teamLimits, name);
}
