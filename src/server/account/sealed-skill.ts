import { createHmac } from 'node:crypto';
import type { AccountSkill } from '../../protocol/account.ts';
import type { FileEntry } from '../../protocol/report.ts';
import type { Tables } from '../database/tables.ts';
import { seal, unseal } from '../vault/seal.ts';

export type StoredSkill = Omit<Tables['accountSkills'], 'files'>;
type Summary = Pick<AccountSkill, 'description' | 'digest' | 'executables' | 'fileCount' | 'size' | 'upstream'>;

type Version = Pick<StoredSkill, 'userId' | 'name' | 'version'>;

/** Each part is bound to its owner, name and version, so a row that is moved in the database does not open. */
export function sealSkill(key: Buffer, version: Version, summary: Summary, files: FileEntry[], archive: Uint8Array) {
  return {
    summary: sealSummary(key, version, summary),
    files: seal(key, JSON.stringify(files), placeOf(version, 'files')),
    archive: seal(key, archive, placeOf(version, 'archive')),
  };
}

export function sealSummary(key: Buffer, version: Version, summary: Summary) {
  return seal(key, JSON.stringify(summary), placeOf(version, 'summary'));
}

export function openSummary(key: Buffer, row: StoredSkill): AccountSkill {
  const summary = JSON.parse(unseal(key, row.summary, placeOf(row, 'summary')).toString()) as Summary;
  return { name: row.name, version: row.version, ...summary, createdAt: row.createdAt };
}

export function openFiles(key: Buffer, row: Tables['accountSkills']): FileEntry[] {
  return JSON.parse(unseal(key, row.files, placeOf(row, 'files')).toString()) as FileEntry[];
}

export function openArchive(key: Buffer, row: Version, sealed: Uint8Array): Buffer {
  return unseal(key, sealed, placeOf(row, 'archive'));
}

/** What the audit log calls a private skill. Admins can tell one from another, and learn no name. */
export function aliasOf(key: Buffer, name: string): string {
  return `private-${createHmac('sha256', key).update(`alias/${name}`).digest('hex').slice(0, 8)}`;
}

function placeOf({ userId, name, version }: Version, part: string): string {
  return `account/${userId}/${name}/${version}/${part}`;
}
