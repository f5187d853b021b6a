import * as z from 'zod/mini';
import type { Bytes } from './route.ts';

/**
 * The body of an upload: a tar.gz, a zip or a bare SKILL.md, told apart by its first bytes. SKILL.md is at the root
 * of an archive, or in its one top folder. A page can send a chosen file as it is, and a chosen folder as a zip.
 *
 * The contract is strict. SKILL.md starts with frontmatter that has a description and a `name` equal to the one in
 * the path, which is 1 to 64 lower-case letters, digits and single dashes with none at an end. There are no links.
 * Past 1,000 files, 5 MB a file or 50 MB in
 * all, the server stops reading and answers `too_large`. A zip lists its entries last, so it is measured once it
 * has arrived and before any of it is unpacked.
 */
export const upload = { bytes: 'application/octet-stream' } satisfies Bytes;

/** The files and folders of an upload that were not kept: what its `.gitignore` lists, and the likes of `.env`. */
export const leftOut = z.array(z.string());

/** Of a route that unpacks a skill: it takes too much time or memory, or the server is busy with other large ones. */
export const workerErrors = ['413 too_large', '503 unavailable'] as const;

export const uploadErrors = [...workerErrors, '422 invalid_skill', '422 invalid_archive', '422 unsafe_path'] as const;

/** A skill as the server gives it out: a tar.gz with SKILL.md at its root, and execute bits kept. */
export const skillArchive = { bytes: 'application/gzip' } satisfies Bytes;
