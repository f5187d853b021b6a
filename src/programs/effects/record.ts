import type { CodeRun } from '../shell/interpreters.ts';

export interface Effects {
  /** Paths as written, after any `cd`: relative, absolute or starting with `~`. They may hold globs. */
  reads: string[];
  /** Paths created, changed or deleted. A copy into a folder also names the file inside it. */
  writes: string[];
  /** The part of `writes` that is deleted with all that it holds. */
  deletes: string[];
  /** Lower-case names without a port. One that is built at run time is a single hole. */
  hosts: string[];
  /** The URLs and addresses that `hosts` come from. */
  addresses: string[];
  /** URLs given to a program that is not known here, which may or may not contact them. */
  mentions: string[];
  /** The script file or code that it runs. */
  runs?: CodeRun;
  /** The package registry that it switches to or installs from. */
  registry?: string;
  /** It opens a raw connection, as `nc` and `/dev/tcp` do. */
  socket: boolean;
  /** The program is not known here, so `reads` are only the arguments that look like paths. */
  guessed: boolean;
}

export function noEffects(): Effects {
  return { reads: [], writes: [], deletes: [], hosts: [], addresses: [], mentions: [], socket: false, guessed: false };
}
