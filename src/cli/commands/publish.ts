import { publish, type Publication } from '../../author/publish.ts';
import { defaultRegistry } from '../../author/registry.ts';
import { usageError } from '../../error.ts';
import { scoreInWords } from '../../review/wording/evaluation.ts';
import { hasTeam } from '../../settings/team-configured.ts';
import type { Submission } from '../../team/submit.ts';
import type { Withdrawal } from '../../team/withdraw.ts';
import { oneLine } from '../../text/printable.ts';
import { count, listSome } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { dryRun, force, json } from '../options.ts';
import { parseNamedVersion } from '../parse-arguments.ts';
import { confirmStep } from '../terminal/ask.ts';
import { style } from '../terminal/style.ts';

export const command = defineCommand({
  usage: '[PATH]',
  details:
    "Validates and scans the skill, then submits it to your team's directory, or opens a pull request to a registry\n" +
    'through `gh`, from your fork if you may not push. With a team server and no registry chosen, --team is implied.\n' +
    'Ignored and private files are left out. A skill that holds a secret is refused, even with --force.',
  options: {
    team: { type: 'switch', help: "Submit to your team's directory, for an admin to review" },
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
  async run(invocation): Promise<Publication | Submission | Withdrawal> {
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
    const optionsFor = (action: string) => ({
      ...flags,
      path: args[0],
      confirm: (proposal: Publication | Submission) => confirmStep(invocation, { action, preview: describe(proposal) }),
    });
    return flags.team || (!toRegistry && hasTeam(context) && !defaultRegistry(context))
      ? (await import('../../team/submit.ts')).publishToTeam(context, optionsFor('submit it for review'))
      : publish(context, optionsFor('open the pull request'));
  },
  view(result) {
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

function describe(proposal: Publication | Submission): string {
  const { name, verdict, files } = proposal;
  return [
    'server' in proposal
      ? `This would submit ${style.bold(name)} to the directory at ${proposal.server}`
      : `The pull request would ${proposal.change} ${style.bold(proposal.path)} in ${proposal.registry}`,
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
