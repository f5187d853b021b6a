import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { keyOf } from '../files/hash.ts';
import { assertSignedIn } from '../git/gh.ts';
import { openPullRequest, type PullRequest } from '../git/pull-request.ts';
import { capabilityInWords } from '../grant/capability-words.ts';
import type { Verdict } from '../grant/level.ts';
import type { Context } from '../settings/context.ts';
import { assertSafePaths } from '../skill/paths.ts';
import { oneLine } from '../text/printable.ts';
import { onlySkill } from './find-skills.ts';
import { prepareRelease, type PreparedRelease } from './prepare-release.ts';
import { cloneRegistry, commitBundle, objectAt, pushProposal } from './registry-branch.ts';
import { chooseRegistry } from './registry.ts';

export interface PublishOptions {
  /** The skill's folder. By default, the working folder. */
  path?: string;
  /** `OWNER/REPO` or a URL. By default, `SKILLMOAT_REGISTRY` or the user's setting `publish.registry`. */
  registry?: string;
  /** The registry's folder of skills, `skills` by default. */
  into?: string;
  /** The branch to open the pull request against. By default, the registry's default one. */
  base?: string;
  force?: boolean;
  dryRun?: boolean;
  /** Called before anything leaves the machine. Throw to stop. */
  confirm?: (proposal: Publication) => Promise<void>;
}

export interface Publication {
  name: string;
  registry: string;
  /** The skill's folder in the registry. */
  path: string;
  change: 'add' | 'update' | 'none';
  digest: string;
  verdict: Verdict;
  files: string[];
  pullRequest: PullRequest | null;
}

/**
 * Validates and scans a skill, then opens a pull request that puts it in a registry repository. A second call with
 * the same files returns the same pull request.
 *
 * @example (await publish(context, { path: 'skills/pdf', registry: 'acme/skills' })).pullRequest?.url
 */
export async function publish(context: Context, options: PublishOptions = {}): Promise<Publication> {
  const release = await prepareRelease(context, onlySkill(context, options.path), options);
  const { name, bundle, report } = release;
  const registry = await chooseRegistry(context, options.registry);
  const path = posix.join(options.into ?? 'skills', name);
  assertSafePaths([path]);

  const clone = { cwd: mkdtempSync(join(tmpdir(), 'skillmoat-publish-')), env: context.env };
  try {
    context.progress(`Fetching ${registry.repository}`);
    const base = await cloneRegistry(clone, registry, options.base);
    const before = await objectAt(clone, `HEAD:${path}`);
    const title = `${before ? 'Update' : 'Add'} the ${name} skill`;
    const commit = await commitBundle(clone, path, bundle, title);
    const after = (await objectAt(clone, `${commit}:${path}`))!;
    const proposal: Publication = {
      name,
      registry: registry.repository,
      path,
      change: before === after ? 'none' : before ? 'update' : 'add',
      digest: bundle.digest,
      verdict: report.verdict,
      files: bundle.files.map((file) => file.path),
      pullRequest: null,
    };
    if (options.dryRun || proposal.change === 'none') return proposal;
    // Stop before there is a branch to clean up.
    await assertSignedIn(clone, registry.repository);
    await options.confirm?.(proposal);

    context.progress('Opening the pull request');
    const branch = `skill/${name}-${keyOf([base, path, after].join('\0')).slice(0, 8)}`;
    const head = await pushProposal(clone, registry, branch, commit);
    const draft = { repository: registry.repository, head, base, title, body: describeRelease(release) };
    return { ...proposal, pullRequest: await openPullRequest(clone, draft) };
  } finally {
    rmSync(clone.cwd, { recursive: true, force: true });
  }
}

/** The skill's own words are set as indented code, so they cannot mention people or forge parts of the page. */
function describeRelease({ description, bundle, report }: PreparedRelease): string {
  const section = (heading: string, lines: string[]) =>
    `### ${heading}\n\n${(lines.length > 0 ? lines : ['none']).map((line) => `    ${oneLine(line)}`).join('\n')}`;
  return [
    `Skillmoat's verdict on \`${bundle.digest}\` is **${report.verdict}**. To check it, run \`skillmoat scan\` on this branch.`,
    section('Description', [description]),
    section('Capabilities', report.capabilities.map(capabilityInWords)),
    section(
      'Findings',
      report.findings.map(({ level, rule, file, line, message }) => `${level} ${rule} ${file}:${line} ${message}`),
    ),
  ].join('\n\n');
}
