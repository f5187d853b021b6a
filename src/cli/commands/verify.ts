import { shortPath } from '../../files/short-path.ts';
import { verify } from '../../review/verify.ts';
import { signatureStatuses } from '../../skill/signature/signature.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { style } from '../terminal/style.ts';

const colours = { valid: style.green, changed: style.red, untrusted: style.yellow, unsigned: style.dim };

export const command = defineCommand({
  usage: '[PATH...]',
  details:
    'Checks OMS signatures with no network. Each PATH is a folder that holds skills at any depth, or an archive; with\n' +
    "none, it checks every skill that your agents load. Without --root, --key or --identity, policy's `signers` say\n" +
    'whom to trust. It exits 3 unless every skill is valid.',
  options: {
    root: { type: 'repeated', value: 'PEM', help: 'Trust this root certificate' },
    key: { type: 'repeated', value: 'PEM', help: 'Trust this public key' },
    identity: { type: 'text', value: 'SUBJECT', help: 'Trust this keyless identity; it may hold *' },
    issuer: { type: 'text', value: 'URL', help: "That identity's issuer" },
    json,
  },
  run: ({ context, args, flags: { root, key, identity, issuer } }) =>
    verify(context, { paths: args, trusted: [...root, ...key], identity, issuer }),
  json: (results) => results.map(({ path, status, signer }) => ({ path, status, signer })),
  view(results, { context }) {
    const byStatus = groupBy(results, ({ status }) => status);
    const lines = results.flatMap(({ path, status, signer, reason }) => [
      `${colours[status](status.padEnd(9))}  ${oneLine(shortPath(context, path))}${status === 'valid' ? `  ${style.dim(oneLine(signer!))}` : ''}`,
      ...(reason ? [`${' '.repeat(11)}${style.dim(oneLine(reason))}`] : []),
    ]);
    const totals = signatureStatuses.flatMap((status) =>
      byStatus.has(status) ? `${byStatus.get(status)!.length} ${status}` : [],
    );
    if (results.length === 0) return 'No agent loads a skill here.';
    return [
      ...lines,
      ...(results.length > 1 ? ['', `${count(results.length, 'skill')}: ${totals.join(', ')}`] : []),
    ].join('\n');
  },
  exitCode: (results) => (results.every(({ status }) => status === 'valid') ? 0 : 3),
});
