import { capabilityInWords } from '../../grant/capability-words.ts';
import { signatureLabel, upstreamLabel } from '../../protocol/provenance.ts';
import type { Vendored } from '../../team/vendor/submit-copies.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { count, listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

const colours = {
  ready: style.cyan,
  submitted: style.green,
  unchanged: style.dim,
  kept: style.dim,
  skipped: style.yellow,
  refused: style.red,
  failed: style.red,
};

/** A few lines for each skill that is sent or cannot be, then the totals. */
export function vendoredView(skills: readonly Vendored[]): string {
  if (skills.length === 0) return 'No approved skill in the directory names a source.';
  const word = (status: Vendored['status']) => (status === 'ready' ? 'would submit' : status);
  const rows = skills
    .filter(({ status, reason }) => status !== 'unchanged' || reason)
    .flatMap((skill) =>
      linesOf(skill).map((line, at) =>
        at === 0
          ? [colours[skill.status](word(skill.status)), style.bold(oneLine(skill.name, 64)), line]
          : ['', '', line],
      ),
    );
  const totals = [...groupBy(skills, ({ status }) => status)].map(([status, all]) => `${all.length} ${status}`);
  const queue = skills.some(({ status }) => status === 'submitted') ? ' An admin reviews them next.' : '';
  return [table(rows), `${count(skills.length, 'skill')}: ${totals.join(', ')}.${queue}`].filter(Boolean).join('\n');
}

export function vendoredExitCode(skills: readonly Vendored[]): number {
  if (skills.some(({ status }) => status === 'refused')) return 3;
  return skills.some(({ status }) => status === 'failed' || status === 'skipped') ? 1 : 0;
}

function linesOf({ reason, version, upstream, verdict, neededBy, needs, changes }: Vendored): string[] {
  if (reason) return [oneLine(reason, 1000)];
  const { from, added = [], removed = [], lifted = [], lostSigner } = changes ?? {};
  const facts = [
    version && `version ${version}`,
    upstream && `from ${upstreamLabel(upstream)}`,
    `verdict ${verdict}`,
    upstream && signatureLabel(upstream),
    neededBy && `needed by ${neededBy}`,
    needs.length > 0 && `needs ${listSome(needs)}`,
  ];
  return [
    oneLine(facts.filter(Boolean).join(', '), 1000),
    ...(lostSigner ? [style.yellow(`! unlike version ${from}, it is not signed by ${oneLine(lostSigner)}`)] : []),
    ...added.map((capability) => style.yellow(`+ ${oneLine(capabilityInWords(capability))}`)),
    ...lifted.map((restriction) => style.yellow(`+ drops ${oneLine(restriction)}`)),
    ...removed.map((capability) => style.dim(`- ${oneLine(capabilityInWords(capability))}`)),
    ...(from && added.length + lifted.length === 0 ? [style.dim(`it can do nothing that version ${from} cannot`)] : []),
  ];
}
