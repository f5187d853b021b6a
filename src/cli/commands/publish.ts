import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { publish, type Publication } from '../../author/publish.ts';
import { defaultRegistry } from '../../author/registry.ts';
import { unless, usageError } from '../../error.ts';
import { upstreamLabel } from '../../protocol/provenance.ts';
import { scoreInWords } from '../../review/wording/evaluation.ts';
import type { Context } from '../../settings/context.ts';
import { hasTeam } from '../../settings/team-configured.ts';
import { parseSource } from '../../sources/kinds/registry.ts';
import type { Submission } from '../../team/submit.ts';
import type { Vendored } from '../../team/vendor/submit-copies.ts';
import type { Withdrawal } from '../../team/withdraw.ts';
import { oneLine } from '../../text/printable.ts';
import { count, listSome } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { dryRun, force, json } from '../options.ts';
import { parseNamedVersion } from '../parse-arguments.ts';
import { confirmStep } from '../terminal/ask.ts';
import { style } from '../terminal/style.ts';
import { vendoredExitCode, vendoredView } from '../views/vendored.ts';

export const command = defineCommand({
  usage: '[PATH|SOURCE]',
  details:
    "Validates and scans the skill, then submits it to your team's directory, or opens a pull request to a registry\n" +
    'through `gh`, from your fork if you may not push. With a team server and no registry chosen, --team is implied.\n' +
    'Ignored and private files are left out. A skill that holds a secret is refused, even with --force.\n' +
    'For the team, any source that `add` takes can be copied in, with the skills that it needs and where it came from.\n' +
    '--upstream then submits what has changed there since. Either exits 3 if a skill was refused, and 1 if one failed or was skipped.',
  options: {
    team: { type: 'switch', help: "Submit to your team's directory, for an admin to review" },
    skill: {
      type: 'list',
      short: 's',
      value: 'NAME',
      help: "For the team: a source's skills by name or path, or '*' for all",
    },
    exclude: { type: 'list', value: 'NAME', help: 'Skills to leave out' },
    fullDepth: { type: 'switch', help: 'Also take skills outside the usual folders' },
    noDeps: { type: 'switch', help: 'Leave out the other skills that these need' },
    accept: { type: 'switch', help: 'Also fetch submodules and large files from another host' },
    upstream: { type: 'switch', help: "Submit upstream's changes to the skills that the team has copied" },
    withdraw: {
      type: 'text',
      value: 'NAME[@VERSION]',
      help: 'Take back what you submitted to the team, while it is pending',
    },
    registry: { type: 'text', value: 'OWNER/REPO', help: 'The repository to submit to' },
    into: { type: 'text', value: 'DIR', help: "The registry's folder of skills (default: skills)" },
    base: { type: 'text', value: 'BRANCH', help: 'The branch to open the pull request against' },
    force,
    dryRun,
    json,
  },
  async run(invocation): Promise<Publication | Submission | Withdrawal | Vendored[]> {
    const { context, args, flags } = invocation;
    const toRegistry = flags.registry ?? flags.into ?? flags.base;
    if (flags.withdraw !== undefined) {
      if (args.length > 0 || toRegistry || flags.dryRun)
        throw usageError('--withdraw takes no PATH, registry or --dry-run');
      const wanted = parseNamedVersion(flags.withdraw);
      await confirmStep(invocation, {
        action: `withdraw ${oneLine(flags.withdraw)} and delete its files from the server`,
      });
      return (await import('../../team/withdraw.ts')).withdrawFromTeam(context, wanted);
    }
    if (flags.team && toRegistry) throw usageError('--team takes no --registry, --into or --base');
    const toTeam = flags.team || (!toRegistry && hasTeam(context) && !defaultRegistry(context));
    const copying = {
      ...flags,
      skills: flags.skill,
      confirm: (preview: Vendored[]) =>
        confirmStep(invocation, { action: 'submit them for review', preview: vendoredView(preview) }),
    };
    if (flags.upstream) {
      if (args.length > 0 || toRegistry)
        throw usageError('--upstream takes no source or registry', 'choose skills with --skill NAME');
      return (await import('../../team/vendor/follow.ts')).publishUpstreamChanges(context, copying);
    }
    const source = sourceIn(context, args[0] ?? '.', Boolean(flags.skill?.length));
    if (source && toTeam) {
      const asks = invocation.interactive && !flags.yes;
      const prompter = asks ? (await import('../prompter.ts')).terminalPrompter(context, 'submit', {}) : undefined;
      return (await import('../../team/vendor/publish-source.ts')).publishSourceToTeam(context, {
        ...copying,
        source,
        all: !prompter && (flags.yes || flags.dryRun),
        choose: prompter && ((offers) => prompter.chooseSkills(offers)),
      });
    }
    if (flags.skill?.length || flags.exclude?.length)
      throw usageError(
        "--skill and --exclude choose among a source's skills, for a team",
        'name a source, and pass --team',
      );
    const optionsFor = (action: string) => ({
      ...flags,
      path: args[0],
      confirm: (proposal: Publication | Submission) => confirmStep(invocation, { action, preview: describe(proposal) }),
    });
    return toTeam
      ? (await import('../../team/submit.ts')).publishToTeam(context, optionsFor('submit it for review'))
      : publish(context, optionsFor('open the pull request'));
  },
  exitCode: (result) => (Array.isArray(result) ? vendoredExitCode(result) : 0),
  view(result) {
    if (Array.isArray(result)) return vendoredView(result);
    const { name } = result;
    if ('withdrawn' in result) return `Withdrew ${result.withdrawn.map((version) => `${name}@${version}`).join(', ')}`;
    if ('server' in result) {
      if (!result.submitted) return describe(result);
      const { version, status, changed, url } = result.submitted;
      const outcome = changed
        ? `${style.green('Submitted')} version ${version} of ${name} for review: ${oneLine(url)}`
        : `The directory already has these files as version ${version} of ${name}, which is ${status}: ${oneLine(url)}`;
      return [outcome, ...evaluationLines(result)].join('\n');
    }
    if (result.change === 'none') return `${result.registry} already has this version of ${name}`;
    return result.pullRequest ? `${style.green('Submitted')} ${name}: ${result.pullRequest.url}` : describe(result);
  },
});

/** The argument as a source to copy from. A path is the author's own skill, unless skills are chosen from it. */
function sourceIn(context: Context, typed: string, choosesSkills: boolean): string | undefined {
  const path = resolve(context.cwd, typed);
  if (existsSync(path)) return choosesSkills ? path : undefined;
  // A mistyped path such as skills/pfd also reads as OWNER/REPO, and must not be looked for on GitHub.
  if (/^[\w.-]+\//.test(typed) && !typed.includes('@') && existsSync(resolve(context.cwd, typed.split('/')[0]!)))
    return undefined;
  const source = unless(['usage'], () => parseSource(context, typed));
  return source && source.kind !== 'folder' ? typed : undefined;
}

function describe(proposal: Publication | Submission): string {
  const { name, verdict, files } = proposal;
  return [
    'server' in proposal
      ? `This would submit ${style.bold(name)} to the directory at ${proposal.server}`
      : `The pull request would ${proposal.change} ${style.bold(proposal.path)} in ${proposal.registry}`,
    ...('server' in proposal && proposal.upstream ? [`  From: ${oneLine(upstreamLabel(proposal.upstream))}`] : []),
    `  Verdict: ${verdict}`,
    `  ${count(files.length, 'file')}: ${listSome(files, 12)}`,
    ...('server' in proposal ? evaluationLines(proposal) : []),
  ].join('\n');
}

function evaluationLines({ evaluations }: Submission): string[] {
  return evaluations.map(
    ({ agent, model, summary }) =>
      `  With your evaluation in ${agent}${model ? ` on ${oneLine(model)}` : ''}: ${scoreInWords(summary)}`,
  );
}
