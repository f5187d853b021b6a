import { onlySkill } from '../author/find-skills.ts';
import { prepareRelease } from '../author/prepare-release.ts';
import { recordsOf } from '../eval/records.ts';
import type { Verdict } from '../grant/level.ts';
import { hearFromTeam } from '../install/team-news.ts';
import { connect, transfer } from '../protocol/connect.ts';
import type { VersionStatus } from '../protocol/directory.ts';
import type { EvaluationRecord } from '../protocol/evaluation.ts';
import { asQuery, mostNeeds, type UpstreamClaim } from '../protocol/provenance.ts';
import type { Context } from '../settings/context.ts';
import { currentServer } from '../settings/team-credentials.ts';
import { createBundle } from '../skill/bundle.ts';
import { signatureName } from '../skill/signature/signature.ts';
import { listSome } from '../text/wording.ts';
import { Pins } from '../trust/pins.ts';
import { attachEvaluations } from './attach-evaluations.ts';
import { assertUploadable } from './contract.ts';
import { provenanceOfFolder } from './vendor/claim.ts';
import { archiveWithLicences, licenceFilesOfInstalled } from './vendor/licence-files.ts';

export interface SubmitOptions {
  /** The skill's folder. By default, the working folder. */
  path?: string;
  force?: boolean;
  dryRun?: boolean;
  /** Called before anything leaves the machine. Throw to stop. */
  confirm?: (proposal: Submission) => Promise<void>;
}

export interface Submission {
  name: string;
  server: string;
  digest: string;
  verdict: Verdict;
  files: string[];
  /** The figures of this machine's evaluations of exactly these files, which go with them. */
  evaluations: EvaluationRecord[];
  /** Where the lock says that it came from, for a skill that is installed here. */
  upstream?: UpstreamClaim;
  /** `null` until it is sent. `changed` is false if the directory had these files already. */
  submitted: { version: number; status: VersionStatus; changed: boolean; url: string } | null;
}

/**
 * Validates and scans a skill, then submits it to the team's directory, where an admin reviews it.
 *
 * @example (await publishToTeam(context, { path: 'skills/pdf' })).submitted?.url
 */
export async function publishToTeam(context: Context, options: SubmitOptions = {}): Promise<Submission> {
  const server = currentServer(context);
  const folder = onlySkill(context, options.path);
  await hearFromTeam(context);
  const { name, bundle: draft, report, needs } = await prepareRelease(context, folder, options);
  assertUploadable(name, draft);
  const { entry, ...provenance } = {
    needs: needs.slice(0, mostNeeds),
    ...provenanceOfFolder(new Pins(context), folder, draft),
  };
  if (!entry && needs.length > 0)
    context.warn(`${name} needs ${listSome(needs)}, which installs take from the directory too`);
  // The install checked it against the source's files. It would make a copy that differs by design look tampered with.
  const outgrewSignature = entry?.signer && (entry.sourceDigest ?? entry.originalName);
  const bundle = outgrewSignature ? createBundle(draft.files.filter(({ path }) => path !== signatureName)) : draft;
  const proposal: Submission = {
    name,
    server: server.url,
    digest: bundle.digest,
    verdict: report.verdict,
    files: bundle.files.map(({ path }) => path),
    evaluations: recordsOf(context, bundle.digest),
    upstream: provenance.upstream ?? undefined,
    submitted: null,
  };
  if (options.dryRun) return proposal;
  await options.confirm?.(proposal);

  context.progress(`Submitting ${name}`);
  const licenceFiles = entry && provenance.upstream ? await licenceFilesOfInstalled(context, name, entry, bundle) : [];
  const upload = {
    params: { name },
    query: asQuery(provenance),
    body: await archiveWithLicences(bundle, licenceFiles),
  };
  const { version, status, changed, url, verdict } = await connect(context, transfer, server).submitSkill(upload);
  const evaluations = await attachEvaluations(
    context,
    server,
    { name, version, digest: bundle.digest },
    proposal.evaluations,
  );
  return { ...proposal, verdict, evaluations, submitted: { version, status, changed, url } };
}
