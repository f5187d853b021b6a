/*
 * A patch is a list of FileEdits:
 *
 *   two bundles -> make-patch.ts -> FileEdit[] -> apply-patch.ts -> a bundle
 *                format-patch.ts <-'        '<- parse-patch.ts
 *
 * Its text is git's unified diff, except that no line of it ends in a carriage return. Git and editors may then convert
 * its line ends at will: those of the skill's files are said in words.
 */
import type { Hunk } from '../text-diff.ts';

/** What a patch does to one file. */
export interface FileEdit {
  path: string;
  change: 'added' | 'removed' | 'modified';
  /** The execute bit: that of an added or removed file, or the new one where it changes. */
  executable?: boolean;
  /** Set if every line of the file ended or will end in CRLF. The hunks then have LF, and this is what the result has. */
  lineEnds?: 'lf' | 'crlf';
  hunks: Hunk[];
  /** In place of hunks, for a file that is not text: the SHA-256 of what it replaces, and the new bytes. */
  binary?: { was?: string; bytes?: Uint8Array };
}

/** Follows a line that ends in CR, in a file whose other lines do not. */
export const carriageReturnMarker = '\\ Carriage return at end of line';

const bareLineFeed = /(?<!\r)\n/;

export function isAllCrlf(text: string): boolean {
  return text.includes('\r\n') && !bareLineFeed.test(text);
}

/** Text with LF where all its lines end in CRLF. Mixed line ends stay, so `withCrlf` always gives the text back. */
export function withLf(text: string): string {
  return isAllCrlf(text) ? text.replaceAll('\r\n', '\n') : text;
}

export function withCrlf(text: string): string {
  return text.replaceAll('\n', '\r\n');
}
