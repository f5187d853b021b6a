import { formatCapability } from '../../grant/capability.ts';
import { stopDays } from '../../protocol/inventory-notice.ts';
import type { InventoryReport, ReportedFacts } from '../../protocol/inventory-report.ts';
import type { LastReport } from '../../team/inventory/report.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { fit, table } from '../terminal/table.ts';

interface Reporting {
  signedIn: boolean;
  on: boolean;
  last: LastReport | undefined;
}

/** Every field of the report, with nothing left out but the text of certificates. */
export function viewInventory(report: InventoryReport, reporting: Reporting): string {
  const { machineId, name, platform, release, agents, stops, omitted, skills } = report;
  const stopped = stops.map((stop) => `${stop.class} (${stop.asked} asked, ${stop.denied} denied)`);
  return [
    heading(reporting),
    table([
      ['Machine', `${name}, ${platform}, Skillmoat ${release}, id ${machineId}`],
      ['Agents', agents.map(({ id, guard }) => `${id} (guard ${guard})`).join(', ') || 'none'],
      ['Stops', `${stopped.join(', ') || 'none'} in ${stopDays} days`],
      ['Skills', `${skills.length}${omitted > 0 ? `, and ${omitted} left out` : ''}`],
    ]),
    ...skills.map(viewSkill),
  ].join('\n\n');
}

function heading({ signedIn, on, last }: Reporting): string {
  if (!signedIn) return 'This machine is not signed in, so it reports nothing by itself. A report would hold:';
  if (!on) return 'Your team keeps no inventory, so nothing is sent. A report would hold:';
  const sent = last?.sentAt ? ` The last report went at ${last.sentAt.slice(0, 16).replace('T', ' ')} UTC.` : '';
  const problem = last?.problem ? `${style.yellow('The last attempt failed:')} ${oneLine(last.problem)}\n` : '';
  return `${problem}Your team keeps an inventory.${sent} This is all that a report holds:`;
}

function viewSkill({ name, source, version, digest, sourceDigest, facts, copies }: InventoryReport['skills'][number]) {
  const { capabilities, size, sourceNames, upstreamNames, unapprovedAt, signatures, ...others } = facts;
  const details = {
    digest: [digest, sourceDigest && `from ${sourceDigest}`].filter(Boolean).join(' '),
    in: copies
      .map(
        ({ project, status, lastUsed }) =>
          `${project ?? 'your home'} (${status}, ${lastUsed ? `used ${lastUsed}` : 'no use seen'})`,
      )
      .join(', '),
    source: sourceNames?.filter((other) => other !== source).join(', '),
    origin: upstreamNames?.join(', '),
    signed: signatures?.map(signatureInFull).join('; '),
    folder: unapprovedAt,
    size: size && `${count(size.files, 'file')}, ${count(size.totalBytes, 'byte')}, the largest ${size.largestBytes}`,
    can: capabilities.map(formatCapability).join(', '),
    also: Object.entries(others)
      .flatMap(([fact, value]) =>
        value === undefined ? [] : value === true ? fact : `${fact} ${JSON.stringify(value)}`,
      )
      .join(', '),
  };
  const rows = Object.entries(details).flatMap(([label, text]) =>
    text ? fit(text, 10).map((line, at) => [at === 0 ? style.dim(label) : '', line]) : [],
  );
  return `${[style.bold(name), source, version].filter(Boolean).join('  ')}\n${table(rows, '  ')}`;
}

type ReportedSignature = NonNullable<ReportedFacts['signatures']>[number];

function signatureInFull({ signer, key, chain, keyless, mismatch, isTeams }: ReportedSignature): string {
  return [
    signer && `by ${signer.name} (${signer.id})`,
    key && key !== signer?.id && `key ${key}`,
    chain && count(chain.length, 'certificate'),
    keyless && Object.values(keyless).join(' '),
    isTeams && "the team's own",
    mismatch,
  ]
    .filter(Boolean)
    .join(', ');
}
