import { sql, type InferResult } from 'kysely';
import { levels } from '../../grant/level.ts';
import type { SkillVersion } from '../../protocol/directory.ts';
import { ApiError, notFound } from '../../protocol/errors.ts';
import type { LicenceFile } from '../../protocol/licence-files.ts';
import type { ScanReport } from '../../protocol/report.ts';
import { oneLine } from '../../text/printable.ts';
import { scannerVersion } from '../../vet/scanner-version.ts';
import type { Queries } from '../database/database.ts';

export type VersionRow = InferResult<ReturnType<typeof visibleVersions>>[number];

/** A member or the command line; `undefined` for a stranger. */
type Reader = { id: string | null } | undefined;

/** The versions that a caller may open. A stranger sees nothing that an admin has not once approved. */
export function visibleVersions(db: Queries, caller: Reader) {
  const versions = db
    .selectFrom('skillVersions as v')
    .innerJoin('users as submitter', 'submitter.id', 'v.submittedBy')
    .leftJoin('users as decider', 'decider.id', 'v.decidedBy')
    .selectAll('v')
    .select(['submitter.name as submitterName', 'decider.name as deciderName']);
  // Joining '' keeps SQLite off the index by status, through which it would read and sort nearly every version.
  return caller ? versions : versions.where(sql`v.status || ''`, 'in', ['approved', 'revoked']);
}

/** The order in which versions become current: approved ones first, of those the ones not blocked, and then the newest. */
export const currentFirst = sql`v.status = 'approved' desc, v.status = 'approved' and v.verdict <> 'block' desc, v.version desc`;

/** Without `version`: the current one, or else the newest. */
export async function requireVersion(
  db: Queries,
  caller: Reader,
  { name, version }: { name: string; version?: number },
): Promise<VersionRow> {
  const versions = visibleVersions(db, caller).where('v.name', '=', name);
  const wanted = version ? versions.where('v.version', '=', version) : versions.orderBy(currentFirst);
  const row = await wanted.limit(1).executeTakeFirst();
  if (!row)
    throw notFound(`${version ? `version ${version} of a ` : ''}skill named ${oneLine(name, 80)} in the directory`);
  return row;
}

/** `requireVersion`, to show what is in it. What was revoked may be private, so a stranger learns only why. */
export async function requireReadable(...[db, caller, wanted]: Parameters<typeof requireVersion>): Promise<VersionRow> {
  const row = await requireVersion(db, caller, wanted);
  if (!caller) refuseRevoked(row);
  return row;
}

export function refuseRevoked({ name, version, status, reason }: VersionRow): void {
  if (status === 'revoked') throw new ApiError(410, 'revoked', `${name}@${version} was revoked: ${reason}`);
}

/** A purged version keeps its row, which then names no blob. */
export const noBlob = '';

export function refusePurged({ name, version, blobId }: VersionRow): void {
  if (blobId === noBlob) throw new ApiError(410, 'purged', `the files of ${name}@${version} have been deleted`);
}

export function toVersion(row: VersionRow): SkillVersion {
  const { name, version, description, digest, status, verdict, fileCount, size, submittedAt, decidedBy } = row;
  return {
    name,
    version,
    description,
    digest,
    status,
    verdict,
    findings: JSON.parse(row.findings) as SkillVersion['findings'],
    purged: row.blobId === noBlob,
    fileCount,
    size,
    submittedBy: { id: row.submittedBy, name: row.submitterName },
    submittedAt,
    // One that a client handed back, or that was made on the command line, has a reason and no member.
    decision:
      decidedBy || row.reason
        ? { by: { id: decidedBy ?? '', name: row.deciderName ?? 'an admin' }, at: row.decidedAt!, reason: row.reason }
        : null,
  };
}

export async function scanOf(db: Queries, { id }: VersionRow) {
  const scan = await db.selectFrom('skillScans').selectAll().where('versionId', '=', id).executeTakeFirstOrThrow();
  const licenceFiles = JSON.parse(scan.licenceFiles ?? '[]') as LicenceFile[];
  return { manifest: scan.manifest, report: JSON.parse(scan.report) as ScanReport, licenceFiles };
}

/** What a version's own row holds of its report. */
export function scanColumns({ verdict, findings }: ScanReport) {
  const counts = levels.map((level) => [level, findings.filter((finding) => finding.level === level).length]);
  return { verdict, findings: JSON.stringify(Object.fromEntries(counts)), scanner: scannerVersion };
}
