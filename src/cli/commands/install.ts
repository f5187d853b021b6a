import { usageError } from '../../error.ts';
import { recursively } from '../../install/commands/recursive.ts';
import { restore } from '../../install/commands/restore.ts';
import { defineCommand } from '../command.ts';
import { consentOf } from '../consent.ts';
import { recursive } from '../options.ts';
import { outcomesJson } from '../views/outcomes.ts';
import { addedExitCode, addedJson, addedView, addOptions, afterAdd, runAdd, type Added } from './add.ts';

const options = {
  ...addOptions,
  recursive,
  frozen: { type: 'switch', help: 'Fail rather than change the lock' },
} as const;

export const command = defineCommand<typeof options, Added>({
  usage: '[SOURCE]',
  details: 'With a SOURCE this is `add`. Without one it makes the disk match the lock, and leaves edited skills alone.',
  options,
  async run(invocation): Promise<Added> {
    const { context, args, flags } = invocation;
    if (args.length > 0 && flags.frozen) throw usageError('--frozen restores the lock, and takes no SOURCE');
    if (args.length > 0 && flags.recursive) throw usageError('--recursive restores locks, and takes no SOURCE');
    if (args.length > 0) return runAdd(invocation);
    if (flags.skill.length > 0 || flags.list || flags.all || flags.as || flags.here || flags.link)
      throw usageError('--skill, --list, --all, --as, --here and --link need a SOURCE');
    const { global, frozen, exclude, copy } = flags;
    const outcomes = await recursively(restore)(context, {
      ...(await consentOf(invocation)),
      global,
      recursive: flags.recursive,
      frozen,
      exclude,
      copy,
      agents: flags.agent,
    });
    if (outcomes.some(({ status }) => status === 'skipped'))
      context.warn('skipped skills were left as they are; pass --discard to replace them, which keeps a backup');
    return { outcomes };
  },
  view: addedView,
  after: async (result, invocation) => (invocation.args.length > 0 ? afterAdd(result, invocation) : undefined),
  json: (result, { args }) =>
    args.length === 0 && 'outcomes' in result ? outcomesJson(result.outcomes) : addedJson(result),
  exitCode: addedExitCode,
});
