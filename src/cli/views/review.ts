import { capabilityKinds, formatCapability, type Capability } from '../../grant/capability.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import type { Review } from '../../install/review.ts';
import { oneLine } from '../../text/printable.ts';
import { count, dollars, formatBytes } from '../../text/wording.ts';
import type { Finding } from '../../vet/report.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';
import { changesView } from './changes.ts';
import { originLabel } from './labels.ts';
import { capabilityRows, findingRows, levelLabel } from './report-parts.ts';

/** Up to this many skills get a full review each. Beyond it, those that need only `-y` get a line. */
const mostInFull = 3;

/** The verdict first, then what each skill can do, then its findings. `signals` are other parties' opinions, by name. */
export function reviewsView(reviews: readonly Review[], signals: ReadonlyMap<string, string> = new Map()): string {
  const isBrief = (review: Review) =>
    reviews.length > mostInFull && review.need === 'yes' && review.refusals.length === 0 && !review.changes;
  const brief = table(
    reviews
      .filter(isBrief)
      .map(({ name, report, grant }) => [
        levelLabel(report.verdict),
        style.bold(oneLine(name, 40)),
        style.dim([summary(capabilitiesOf(grant), report.findings), signals.get(name)].filter(Boolean).join(' · ')),
      ]),
  );
  return `${[brief, ...reviews.filter((review) => !isBrief(review)).map((review) => reviewView(review, signals.get(review.name)))].filter(Boolean).join('\n\n')}\n`;
}

/** `mostPatchLines` bounds the text of an update's diff. */
export function reviewView(review: Review, signal?: string, mostPatchLines = 40): string {
  const { name, description, origin, report, grant, changes, estimatedCostUsd } = review;
  const facts = [
    originLabel(origin, changes?.from.commit),
    `${count(report.files.length, 'file')}, ${formatBytes(report.files.reduce((sum, file) => sum + file.size, 0))}`,
    report.digest.slice(0, 19),
  ];
  const notes = [
    review.requested.length > 0 && [
      changes ? 'still unapproved' : 'the lock asks for',
      style.yellow(oneLine(review.requested.map(formatCapability).join(', '))),
    ],
    report.undeclaredTools.length > 0 && [
      'also needs',
      style.yellow(oneLine(report.undeclaredTools.join(', '), screenWidth() - 18)),
    ],
    estimatedCostUsd !== undefined && ['cost', `about ${dollars(estimatedCostUsd)} a run, by its author's estimate`],
    signal !== undefined && ['audits', oneLine(signal)],
  ].filter((row) => row !== false);
  const granted = capabilityRows(capabilitiesOf(grant));
  if (grant.tools?.length === 0) granted.unshift(['tools', 'none: read-only']);

  const sections = changes
    ? [...changesView(review, changes, mostPatchLines), table(notes, '  ')]
    : [
        `  ${style.bold('It can')}`,
        table(
          [
            ...(granted.length > 0 ? granted : [['instruct', 'the agent, and nothing more that the scan could see']]),
            ...notes,
          ],
          '    ',
        ),
        report.findings.length > 0 ? `  ${style.bold('Findings')}\n${findingRows(report.findings)}` : '',
      ];
  return [
    `${levelLabel(report.verdict)}  ${style.bold(oneLine(name))}  ${style.dim(facts.join(' · '))}`,
    description && !changes ? `  ${oneLine(description, screenWidth() - 3)}` : '',
    ...sections,
    ...review.refusals.map((refusal) => `  ${style.red('refused:')} ${refusal}`),
  ]
    .filter(Boolean)
    .join('\n');
}

function summary(capabilities: Capability[], findings: readonly Finding[]): string {
  const nouns = {
    act: 'act',
    tool: 'tool',
    command: 'command',
    host: 'host',
    read: 'outside read',
    write: 'outside write',
    env: 'variable',
    script: 'script',
    autorun: 'autorun',
  };
  const counts = capabilityKinds.map(
    (kind) => [capabilities.filter((capability) => capability.kind === kind).length, nouns[kind]] as const,
  );
  return (
    [...counts, [findings.length, 'notice'] as const]
      .flatMap(([number, noun]) => (number > 0 ? [count(number, noun)] : []))
      .join(', ') || 'instructions only'
  );
}
