import { sign } from '../../author/sign.ts';
import { usageError } from '../../error.ts';
import { shortPath } from '../../files/short-path.ts';
import { signerLabel } from '../../skill/signature/signature.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { dryRun, json } from '../options.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

export const command = defineCommand({
  usage: '[PATH...]',
  details:
    'Writes skill.oms.sig, an OpenSSF Model Signing signature, into each skill. Files that git ignores are left out.\n' +
    "An encrypted key's password is read from SKILLMOAT_KEY_PASSWORD.",
  options: {
    key: { type: 'text', value: 'PEM', help: 'The private key: ECDSA on P-256, P-384 or P-521' },
    certificate: { type: 'repeated', value: 'PEM', help: "The key's certificate, and those above it" },
    dryRun,
    json,
  },
  run({ context, args, flags: { key, certificate, dryRun } }) {
    if (!key) throw usageError('no key is named', 'pass the private key with --key PEM');
    return sign(context, { paths: args, key, certificates: certificate, dryRun });
  },
  view: (skills, { context, flags }) =>
    [
      `${style.green(flags.dryRun ? 'Would sign' : 'Signed')} ${count(skills.length, 'skill')} as ${signerLabel(skills[0]!.signer)}`,
      table(
        skills.map(({ path, files }) => [oneLine(shortPath(context, path)), style.dim(count(files, 'file'))]),
        '  ',
      ),
    ].join('\n'),
});
