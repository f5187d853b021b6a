import { usageError } from '../../error.ts';
import { count, formatBytes } from '../../text/wording.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { json } from '../options.ts';
import { data } from '../server-options.ts';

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
      arity: [1, 1],
      options: { data, json },
      run: async ({ context, args, flags }) =>
        (await import('../../server/admin/backup.ts')).backUp(context, { ...flags, file: args[0]! }),
      view: ({ file, rows, bytes, keys }) =>
        `Wrote ${count(rows, 'row')} to ${file} (${formatBytes(bytes)}).\nA restore also needs ${keys}, which is not in it. Keep a copy of that elsewhere.`,
    }),

    restore: defineCommand({
      summary: 'Fill an empty data folder or database from a backup',
      details: "First put the server's keys.json in the data folder, or its keys in SKILLMOAT_KEY.",
      usage: 'FILE',
      arity: [1, 1],
      options: { data, json },
      run: async ({ context, args, flags }) =>
        (await import('../../server/admin/restore.ts')).restore(context, { ...flags, file: args[0]! }),
      view: ({ rows, createdAt }) => `Restored ${count(rows, 'row')} as they were at ${createdAt}.`,
    }),

    'rotate-key': defineCommand({
      summary: 'Move all encrypted data to a new master key',
      options: { data, json },
      run: async ({ context, flags }) => (await import('../../server/admin/rotate-key.ts')).rotateKey(context, flags),
      view: ({ keyId, rewrapped, place }) =>
        `Moved ${count(rewrapped, 'data key')} to the master key ${keyId}.\nRenew your copy of ${place}. Only earlier backups still need its older keys.`,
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
