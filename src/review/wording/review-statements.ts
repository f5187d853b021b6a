import { capabilityInWords } from '../../grant/capability-words.ts';
import { except, isAct, toolCapabilities } from '../../grant/capability.ts';
import { scannedActs } from '../../grant/grant.ts';
import { rankOf } from '../../grant/level.ts';
import type { Review } from '../../install/review.ts';
import { groupBy } from '../../text/order.ts';
import { summarise, type Statement } from './statements.ts';

/** What there is to decide about one skill: all that it can do or, of an update, what is new. */
export function reviewStatements(review: Review): Statement[] {
  const { report, grant, changes, offered, requested, refusals, signerChange } = review;
  const said = (lead: string, texts: string[]): Statement[] =>
    texts.length > 0 ? [{ lead, weight: 'grave', items: texts.map((text) => ({ text })) }] : [];
  const asked = [...requested, ...except(offered.filter(isAct), scannedActs(report))].map(capabilityInWords);
  const changed = changes?.files && new Set(changes.files.map(({ path }) => path));
  const isNew = (path: string) => changed?.has(path) ?? true;
  const statements = summarise({
    capabilities: changes?.capabilities.added ?? [
      ...report.capabilities.filter(({ kind }) => kind !== 'tool'),
      ...toolCapabilities(grant.tools ?? []),
    ],
    findings: report.findings.filter(({ level, file }) => level !== 'notice' || isNew(file)),
    files: report.files.filter(({ path }) => isNew(path)),
  });
  return [
    ...said('Is refused by policy', refusals),
    ...statements.filter(({ finding }) => finding),
    ...said('Is not signed as before', signerChange ? [signerChange] : []),
    ...said('Drops its restrictions', changes?.lifted ?? []),
    ...said(changes ? 'Still waits for approval here' : 'Waits for approval here', asked),
    ...statements.filter(({ finding }) => !finding),
  ];
}

/** The skills of which the same thing is said. `statement` has the items of them all. */
export interface ReviewGroup {
  statement: Statement;
  members: { review: Review; statement: Statement }[];
}

/** Many skills by what is said of them, worst first. A skill is in every group that applies, and in one at least. */
export function groupReviews(reviews: readonly Review[]): ReviewGroup[] {
  const members = reviews.flatMap((review) => {
    const stops = review.changes && review.need !== 'yes';
    const notable = reviewStatements(review).filter(
      ({ weight }) => stops || weight === 'grave' || weight === 'notable',
    );
    return (notable.length > 0 ? notable : [unremarkable(review)]).map((statement) => ({ review, statement }));
  });
  const groups = groupBy(members, ({ statement: { lead, finding } }) => `${finding?.level} ${lead}`);
  return Array.from(groups.values(), (group) => {
    const items = new Map(group.flatMap(({ statement }) => statement.items).map((item) => [item.text, item]));
    return { statement: { ...group[0].statement, items: [...items.values()] }, members: group };
  }).sort((a, b) => gravityOf(b.statement) - gravityOf(a.statement) || a.members.length - b.members.length);
}

function unremarkable({ changes, need, reasons }: Review): Statement {
  if (need === 'accept') return { lead: 'Needs approval', weight: 'grave', items: reasons.map((text) => ({ text })) };
  return { lead: changes ? 'Gains nothing of note' : 'Does nothing of note', weight: 'minor', items: [] };
}

function gravityOf({ finding, weight }: Statement): number {
  return finding ? rankOf(finding.level) : -['grave', 'notable', 'plain', 'minor'].indexOf(weight);
}
