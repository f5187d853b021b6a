import { usageError } from '../../error.ts';
import { oneLine } from '../../text/printable.ts';
import { count, formatBytes } from '../../text/wording.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { json, data } from '../options.ts';
import { parseNamedVersion } from '../parse-arguments.ts';
import { confirmStep } from '../terminal/ask.ts';

const email = { type: 'text', value: 'ADDRESS', help: 'Their email address' } as const;

export const command: CommandGroup = {
  subcommands: {
    create: defineCommand({
      summary: 'Make an admin, and print an API token for them',
      options: { email, name: { type: 'text', value: 'NAME', help: 'Their name' }, data, json },
      run: async ({ context, flags }) =>
        (await import('../../server/admin/create-admin.ts')).createAdmin(context, {
          ...flags,
          email: required(flags.email),
        }),
      view: ({ email, token, passwordUrl }) =>
        [
          `${email} is an admin.`,
          '',
          'API token, shown only now:',
          `  ${token}`,
          '',
          ...passwordLines(passwordUrl),
        ].join('\n'),
    }),

    'reset-password': defineCommand({
      summary: 'Print a one-use link at which a member chooses a new password',
      options: { email, data, json },
      run: async ({ context, flags }) =>
        (await import('../../server/admin/create-admin.ts')).resetPassword(context, {
          ...flags,
          email: required(flags.email),
        }),
      view: ({ passwordUrl }) => passwordLines(passwordUrl).join('\n'),
    }),

    backup: defineCommand({
      summary: 'Write the database to a file, also while the server runs',
      usage: 'FILE',
      options: { data, json },
      run: async ({ context, args, flags }) =>
        (await import('../../server/admin/backup.ts')).backUp(context, { ...flags, file: args[0]! }),
      view: ({ file, rows, bytes, keys, deleted }) =>
        `Wrote ${count(rows, 'row')} to ${file} (${formatBytes(bytes)}).\nA restore also needs ${keys}, which is not in it. Keep a copy of that elsewhere.` +
        deleted.map((old) => `\nDeleted ${old}, which had expired.`).join(''),
    }),

    restore: defineCommand({
      summary: 'Fill an empty data folder or database from a backup',
      details: "First put the server's keys.json in the data folder, or its keys in SKILLMOAT_KEY.",
      usage: 'FILE',
      options: {
        signOut: { type: 'switch', help: 'Drop every token, session and open link that the backup holds' },
        data,
        json,
      },
      run: async (invocation) =>
        (await import('../../server/admin/restore.ts')).restoreBackup(invocation.context, {
          ...invocation.flags,
          file: invocation.args[0]!,
          confirm: () => confirmStep(invocation, { action: 'restore it all the same', expected: false }),
        }),
      view: ({ rows, createdAt }) => `Restored ${count(rows, 'row')} as they were at ${createdAt}.`,
    }),

    purge: defineCommand({
      summary: "Delete the files of a version in the team's directory for good",
      details: 'Every version with the same files goes too. An approved one is revoked, and a pending one rejected.',
      usage: 'NAME@VERSION',
      options: { reason: { type: 'text', value: 'TEXT', help: 'Why; every member can read it' }, data, json },
      async run(invocation) {
        const { context, args, flags } = invocation;
        const { name, version } = parseNamedVersion(args[0]!);
        if (!version || !flags.reason)
          throw usageError(
            'a version and a reason are needed',
            'run `skillmoat admin purge NAME@VERSION --reason TEXT`',
          );
        await confirmStep(invocation, { action: `delete the files of ${oneLine(args[0]!)} for good`, expected: false });
        const { purge } = await import('../../server/admin/purge.ts');
        return purge(context, { data: flags.data, name, version, reason: flags.reason });
      },
      view: ({ name, version, status }) =>
        `Purged ${name}@${version}, which is ${status}. Earlier backups still hold its files.`,
    }),

    'rotate-key': defineCommand({
      summary: 'Move all encrypted data to a new master key',
      options: { data, json },
      run: async ({ context, flags }) => (await import('../../server/admin/rotate-key.ts')).rotateKey(context, flags),
      view: ({ keyId, rewrapped, place }) =>
        `Moved ${count(rewrapped, 'data key')} to the master key ${keyId}.\nRenew your copy of ${place}. Only earlier backups still need its older keys.`,
    }),
    'rotate-signing-key': defineCommand({
      summary: 'Replace the key that signs approved skills',
      options: { data, json },
      run: async ({ context, flags }) =>
        (await import('../../server/admin/rotate-signing-key.ts')).rotateSigningKey(context, flags),
      view: ({ fingerprint }) =>
        `Approved skills are now signed with ${fingerprint}.\nMembers accept it with \`skillmoat login\`. Take a backup: an earlier one brings the old key back.`,
    }),
  },
};

function required(address: string | undefined): string {
  if (!address) throw usageError('an email address is needed', 'give one with --email');
  return address;
}

function passwordLines(url: string): string[] {
  return ['Open this link to choose a password for the web pages. It works once.', `  ${url}`];
}
