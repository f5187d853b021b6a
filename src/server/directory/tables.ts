import type { Generated } from 'kysely';
import type { Verdict } from '../../grant/level.ts';
import type { VersionStatus } from '../../protocol/directory.ts';

declare module '../database/database.ts' {
  interface Tables {
    skills: {
      id: Generated<number>;
      name: string;
      ownerId: string;
      /** The newest approved version. */
      currentVersion: number | null;
      /** Whether search shows it: it has a current version, and that is not blocked. */
      listed: Flag;
      installs: number;
      /** Higher than every other row's after each change, so a search index can ask what it has missed. */
      revision: number;
      updatedAt: string;
    };
    skillVersions: {
      id: Generated<number>;
      name: string;
      version: number;
      description: string;
      digest: string;
      blobId: string;
      archiveDigest: string;
      status: VersionStatus;
      verdict: Verdict;
      findings: string;
      /** The version of the scanner that made its report. */
      scanner: string;
      fileCount: number;
      size: number;
      submittedBy: string;
      submittedAt: string;
      decidedBy: string | null;
      decidedAt: string | null;
      reason: string | null;
    };
    skillScans: { versionId: number; manifest: Uint8Array; report: string };
    skillInstalls: { name: string; day: string; version: number; userId: string; count: number };
    skillAgents: { name: string; agent: string; count: number };
    skillReviews: { name: string; userId: string; rating: number; text: string; updatedAt: string };
  }
}
