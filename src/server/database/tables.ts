import type { Generated } from 'kysely';
import type { Verdict } from '../../grant/level.ts';
import type { Budget } from '../../protocol/budgets.ts';
import type { VersionStatus } from '../../protocol/directory.ts';
import type { ProjectRole, TeamRole } from '../../protocol/members.ts';
import type { RunPhase, RunStatus, PermissionMode } from '../../protocol/run.ts';
import type { RunOrigin } from '../../protocol/runs.ts';
import type { Schedule } from '../../protocol/schedules.ts';
import type { Webhook, WebhookDelivery } from '../../protocol/webhooks.ts';

/**
 * The rows of every table, as the migrations leave them. So that one query serves both engines, a time is ISO text, a
 * flag is 0 or 1, and JSON is text.
 */
export interface Tables {
  /** Only the name, version, time and stored size are in the clear. */
  accountSkills: {
    userId: string;
    name: string;
    version: number;
    blobId: string;
    storedBytes: number;
    summary: Uint8Array;
    files: Uint8Array;
    createdAt: string;
  };

  audit: {
    id: Generated<number>;
    at: string;
    actorId: string | null;
    actorName: string;
    action: string;
    /** The action up to its dot. */
    subject: string;
    target: string;
    projectId: string | null;
    address: string | null;
    details: string;
    changes: string | null;
  };

  budgets: Pick<Budget, 'id' | 'period' | 'timeZone' | 'limitUsd' | 'action' | 'createdAt'> & {
    projectId: string | null;
    userId: string | null;
  };
  budgetAlerts: { budgetId: string; periodStart: string; percent: number; at: string };
  /** What deleted runs cost, one row each. Older rows have no project or skill. */
  pastSpending: {
    projectId: string;
    projectName: string;
    userId: string;
    skill: string;
    createdAt: string;
    costUsd: number;
    unpriced: Flag;
    inputTokens: number;
    outputTokens: number;
  };

  blobs: { id: string; position: number; bytes: Uint8Array };

  machines: {
    id: string;
    userId: string;
    name: string;
    reportedAt: string;
    /** Higher than every other row's after each report, so a replica can ask what it has missed. */
    revision: number;
    /** `MachineFacts`. */
    facts: string;
    /** Those that the audit log has been told of, and that still hold. */
    violations: string;
    /** `StoredCopy[]`. */
    copies: string;
  };
  /** A `SkillVariant` under its hash. */
  skillVariants: { id: string; variant: string };

  /** `url` and `secret` are sealed. */
  webhooks: Pick<Webhook, 'id' | 'name' | 'format' | 'origin' | 'problem' | 'createdAt'> & {
    events: string;
    enabled: Flag;
    url: Uint8Array;
    secret: Uint8Array;
  };
  webhookDeliveries: Omit<WebhookDelivery, 'event' | 'text'> & {
    number: Generated<number>;
    webhookId: string;
    message: string;
  };

  migrations: { name: string; appliedAt: string };

  skills: {
    id: Generated<number>;
    name: string;
    ownerId: string;
    /** When the name was last taken over from a skill that was never approved. Earlier reviews are of that skill. */
    claimedAt: string | null;
    /** The approved version that is installed: see `currentFirst`. */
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
    /** `UpstreamClaim`, for a version that was copied from another source. */
    upstream: string | null;
    /** `string[]`: the skills of the directory that are installed with it. */
    needs: string | null;
  };
  /** `licenceFiles` is `LicenceFile[]`. */
  skillScans: { versionId: number; manifest: Uint8Array; report: string; licenceFiles: string | null };
  skillInstalls: { name: string; day: string; version: number; userId: string; count: number };
  skillAgents: { name: string; agent: string; count: number };
  /** `record` is an `EvaluationRecord`, and `setup` its agent and model. */
  skillEvaluations: { attachedAt: string; name: string; digest: string; userId: string; setup: string; record: string };
  skillReviews: { name: string; userId: string; rating: number; text: string; updatedAt: string };

  users: {
    id: string;
    email: string;
    name: string;
    emailVerified: Flag;
    image: string | null;
    role: TeamRole;
    disabled: Flag;
    createdAt: string;
    updatedAt: string;
  };
  links: {
    id: string;
    hash: string;
    kind: 'first-admin' | 'invitation' | 'password';
    email: string | null;
    role: TeamRole;
    createdBy: string | null;
    createdAt: string;
    expiresAt: string;
  };
  projects: {
    id: string;
    name: string;
    createdAt: string;
    runnerId: string | null;
    path: Generated<string>;
    base: Generated<string>;
    github: string | null;
    defaultProfile: string | null;
    permissionMode: Generated<PermissionMode>;
    webhookSecret: Uint8Array | null;
  };
  groupMembers: { name: string; userId: string; via: 'admin' | 'sso' };
  skillSets: { name: string; terms: string; updatedAt: string };
  /** The optional sets that each member has taken. */
  setChoices: { userId: string; name: string };

  projectMembers: { projectId: string; userId: string; role: ProjectRole };

  inventories: {
    projectId: string;
    /** When the runner was asked. An answer to an earlier question never replaces it. */
    askedAt: string;
    refreshedAt: string | null;
    commit: string | null;
    problem: string | null;
    /** `InstalledSkill[]`. */
    skills: Generated<string>;
    /** `OpenProposal[]`. */
    proposals: string | null;
    /** `PersonaSummary[]`, unless the runner knows of no such thing. */
    personas: string | null;
  };

  /** The runner has the preview itself. This ties its id to a project, and holds `PreviewFacts`. */
  previews: { projectId: string; id: string; expiresAt: string; facts: string };

  runners: {
    id: string;
    name: string;
    hash: string;
    builtIn: Flag;
    /** Its socket, on whichever replica. That replica keeps `seenAt` fresh. */
    connectionId: string | null;
    seenAt: string | null;
    createdAt: string;
    /** `RunnerFacts`. */
    facts: string | null;
  };
  pairingCodes: { hash: string; name: string | null; createdBy: string; expiresAt: string };

  /** `nextAt` is `null` while it is switched off. */
  schedules: Automation &
    Pick<Schedule, 'cron' | 'timeZone' | 'missed' | 'nextAt' | 'failuresInARow' | 'disabledReason'> & {
      lastFiring: string | null;
    };

  settings: { name: string; value: string; updatedAt: string };

  // Of better-auth's tables, the columns that our own queries touch.
  sessions: { id: string; userId: string; expiresAt: string };
  verifications: { expiresAt: string };
  identities: {
    id: string;
    userId: string;
    providerId: string;
    accountId: string;
    password: string | null;
    createdAt: string;
    updatedAt: string;
  };

  tokens: {
    id: string;
    hash: string;
    prefix: string;
    name: string;
    userId: string;
    createdAt: string;
    lastUsedAt: string | null;
    expiresAt: string | null;
    /** The `User-Agent` of the Skillmoat that last fetched the team's policy with it. */
    policyClient?: string | null;
  };
  deviceLogins: {
    hash: string;
    userCode: string;
    name: string;
    address: string;
    status: 'pending' | 'approved' | 'denied' | 'collected';
    userId: string | null;
    createdAt: string;
    expiresAt: string;
  };

  triggers: Automation & { fields: string; perHour: number; secret: Uint8Array };
  deliveries: { triggerId: string; id: string; at: string; runId: string | null; refusal: string | null };

  dataKeys: { scope: string; masterKeyId: string; wrapped: Uint8Array };

  runs: {
    number: Generated<number>;
    id: string;
    projectId: string;
    runnerId: string;
    userId: string;
    skill: string;
    origin: RunOrigin;
    originId: string | null;
    /** `sent` is stored before the command goes out, so a run that is `waiting` has surely not started. */
    delivery: 'waiting' | 'sent' | 'taken';
    cancelledBy: string | null;
    status: RunStatus;
    phase: RunPhase;
    /** These four repeat the summary's usage, for sums. */
    costUsd: number;
    unpriced: Flag;
    inputTokens: number;
    outputTokens: number;
    createdAt: string;
    summary: string;
    request: string;
    details: string;
  };
}

export type Flag = 0 | 1;

/** What schedules and triggers share: a run that the server starts for a member, their owner. */
export interface Automation {
  id: string;
  projectId: string;
  userId: string;
  name: string;
  enabled: Flag;
  createdAt: string;
  /** `RunRequest`. */
  run: string;
}
