import { isAct } from '../../grant/capability.ts';
import type { Review } from '../../install/review.ts';
import { inheritedInWords } from '../../review/wording/licence.ts';
import { needsNotes } from '../../review/wording/needs.ts';
import { reviewStatements } from '../../review/wording/review-statements.ts';
import { signatureInWords } from '../../review/wording/signature.ts';
import { findingStatements } from '../../review/wording/statements.ts';
import { oneLine } from '../../text/printable.ts';
import { count, dollars, formatBytes } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';
import { changesView } from './changes.ts';
import { originLabel } from './labels.ts';
import { unmetLines } from './needs.ts';
import { shownPatchView } from './patch.ts';
import { levelLabel, linesOf, placeLabel, summaryView } from './report-parts.ts';

export interface ReviewSetting {
  /** Other parties' opinions, by the skill's name. */
  signals?: ReadonlyMap<string, string>;
  /** Whether the approval at hand grants acts. Absent where nothing is being approved. */
  grantsActs?: boolean;
  /** The skills that stay out whatever the person answers. */
  refused?: readonly string[];
  /** Bounds the text of an update's diff. */
  mostPatchLines?: number;
}

/** Notices that the sentences above them have said already. */
const restated = ['outside-project', 'unparsed-code', 'undeclared-tools', 'elevated-command', 'set-up-step'];
const mostNotices = 3;
const labelWidth = 14;

/** The verdict, then plain sentences, worst first, then the notes. */
export function reviewView(review: Review, setting: ReviewSetting = {}): string {
  const { name, description, origin, report, changes, release, patch, adaptation } = review;
  // Where a first patch is the whole change, it is shown as that.
  const showsPatch = patch && changes?.from.digest !== (adaptation?.patch?.from ?? '');
  const version = release?.version ?? origin.version;
  const licence = release?.license ?? origin.copiedFrom?.licence ?? inheritedInWords(review);
  const labels = [version && `version ${version}`, licence ? `licence: ${licence}` : 'no licence of its own'];
  const facts = [
    originLabel(origin, changes?.from.commit),
    `${count(report.files.length, 'file')}, ${formatBytes(report.files.reduce((sum, file) => sum + file.size, 0))}`,
    report.digest.slice(0, 19),
  ];
  const room = screenWidth() - report.verdict.length - name.length - 5;
  const notes = notesOn(review, setting).flatMap(([label, text]) =>
    linesOf(text, labelWidth).map((line, index) => [index === 0 ? style.dim(label) : '', line]),
  );
  return [
    ...unmetLines(review),
    `${levelLabel(report.verdict)}  ${style.bold(oneLine(name))}  ${style.dim(oneLine(labels.filter(Boolean).join(' · '), Math.max(room, 20)))}`,
    ...linesOf(facts.join(' · '), 2).map((line) => `  ${style.dim(line)}`),
    ...(description && !changes ? [`  ${oneLine(description, screenWidth() - 3)}`] : []),
    '',
    changes ? changesView(review, changes, setting.mostPatchLines ?? 40) : summaryView(reviewStatements(review)),
    ...(showsPatch ? [shownPatchView(name, patch, setting.mostPatchLines)] : []),
    ...(notes.length > 0 ? ['', table(notes, '  ')] : []),
  ].join('\n');
}

/** The labelled lines that close a review. */
function notesOn(review: Review, { signals, grantsActs }: ReviewSetting): [label: string, text: string][] {
  const { name, report, grant, offered, changes, estimatedCostUsd, signature } = review;
  const lacking = report.undeclaredTools.filter((tool) => !grant.tools?.includes(tool));
  const added = report.undeclaredTools.filter((tool) => grant.tools?.includes(tool));
  const acts = grantsActs
    ? 'approving grants its acts, for the commands named above only'
    : 'not granted without --accept: the guard asks at first use';
  const notes: [string, string | false | undefined][] = [
    ['signature', signature && signature.status !== 'changed' && signatureInWords(signature)],
    ['tools', grant.tools?.length === 0 && 'none: it is read-only'],
    ['also needs', !changes && added.length > 0 && `${added.join(', ')}, granted though it does not declare them`],
    ['also needs', lacking.length > 0 && `${lacking.join(', ')}, not granted`],
    ['acts', grantsActs !== undefined && offered.some(isAct) && acts],
    ['cost', estimatedCostUsd !== undefined && `about ${dollars(estimatedCostUsd)} a run, by its author's estimate`],
    ['audits', signals?.get(name)],
  ];
  return [
    ...notes.filter((note): note is [string, string] => Boolean(note[1])),
    ...needsNotes(review),
    ...noticesOn(review),
  ];
}

/** The first of each rule's notices. */
function noticesOn({ report, changes, needs }: Review): [string, string][] {
  // A file's link or pointer has been followed since, and what came of that heads the review.
  const isFollowed = (rule: string, file: string) =>
    needs && rule === 'missing-content' && report.files.some(({ path }) => path === file);
  const notices = (changes?.findings.added ?? report.findings).filter(
    ({ level, rule, file }) => level === 'notice' && !restated.includes(rule) && !isFollowed(rule, file),
  );
  const shown = findingStatements(notices).slice(0, mostNotices);
  const rest = notices.length - shown.length;
  const lines = [
    ...shown.map(({ items: [first] }) =>
      oneLine(`${placeLabel(first!)} ${first!.text}`, screenWidth() - labelWidth - 1),
    ),
    ...(rest > 0 ? [`and ${rest} more; \`skillmoat inspect\` shows all`] : []),
  ];
  return lines.map((line, index) => [index === 0 ? 'notices' : '', line]);
}
