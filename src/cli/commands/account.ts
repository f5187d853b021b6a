import { shortPath } from '../../files/short-path.ts';
import { deleteAccountSkill, listAccountSkills, pullAccountSkill } from '../../team/account/skills.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { dryRun, force, json } from '../options.ts';
import { confirmStep } from '../terminal/ask.ts';
import { style } from '../terminal/style.ts';
import { accountView, syncView } from '../views/account.ts';

export const command: CommandGroup = {
  fallback: 'list',
  subcommands: {
    push: defineCommand({
      summary: 'Upload a skill as the newest version in your account',
      details:
        "The skill's `name` must be its folder's. Ignored and private files are left out, and a secret is refused.",
      usage: '[DIR]',
      options: {
        replace: { type: 'switch', help: 'Go on although another folder has pushed a newer version' },
        force,
        json,
      },
      run: async ({ context, args, flags }) =>
        (await import('../../team/account/push.ts')).pushAccountSkill(context, { ...flags, path: args[0] }),
      view: ({ name, version, changed }) =>
        changed
          ? `${style.green('Pushed')} ${name} as version ${version}`
          : `${name} is unchanged at version ${version}`,
    }),

    sync: defineCommand({
      summary: "Upload the new and changed skills in this project's and your own agent folders",
      details:
        'Looks in .agents/skills and .claude/skills here, then in ~/.agents/skills, ~/.claude/skills and ~/.codex/skills,\n' +
        'and shows a preview first. It deletes nothing, and uploads no copy that the account has moved on from.',
      options: { exclude: { type: 'list', value: 'NAME', help: 'Skills to leave out' }, force, dryRun, json },
      async run(invocation) {
        const { context, flags } = invocation;
        return (await import('../../team/account/sync.ts')).syncAccount(context, {
          ...flags,
          confirm(skills) {
            const uploads = skills.filter(({ status }) => status === 'new' || status === 'changed').length;
            const action = `upload ${count(uploads, 'skill')}`;
            return confirmStep(invocation, { action, preview: syncView(context, skills) });
          },
        });
      },
      view: (skills, { context, flags }) => syncView(context, skills) + (flags.dryRun ? ' Nothing was uploaded.' : ''),
      exitCode: (skills) => (skills.some(({ status }) => status === 'failed' || status === 'conflict') ? 1 : 0),
    }),

    list: defineCommand({
      summary: "List your skills, or one skill's versions",
      usage: '[NAME]',
      options: { json },
      run: ({ context, args }) => listAccountSkills(context, { name: args[0] }),
      view: accountView,
    }),

    pull: defineCommand({
      summary: 'Download a skill into a new folder, to edit it',
      usage: 'NAME [DIR]',
      options: { version: { type: 'number', value: 'N', help: 'An earlier version' }, json },
      run: ({ context, args, flags }) =>
        pullAccountSkill(context, { name: args[0]!, path: args[1], version: flags.version }),
      view: ({ name, version, path }, { context }) =>
        `${style.green('Pulled')} version ${version} of ${name} into ${shortPath(context, path) || '.'}`,
    }),

    delete: defineCommand({
      summary: 'Delete a skill and all its versions from your account',
      usage: 'NAME',
      options: { json },
      async run(invocation) {
        const name = invocation.args[0]!;
        await confirmStep(invocation, { action: `delete ${oneLine(name)} and all its versions`, expected: false });
        await deleteAccountSkill(invocation.context, { name });
        return { name };
      },
      view: ({ name }) => `Deleted ${name}. Each machine drops it at its next \`skillmoat provision\`.`,
    }),
  },
};
