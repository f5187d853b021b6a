/*
 * The words of every review, for the terminal, the web pages and the HTML review alike:
 *
 *   capabilities ─ topicOf ─┐
 *   findings ───── rules ───┴─▶ Statement[], worst first ─ sentenceOf ─▶ "Contacts hosts: example.com"
 *
 * The pages bundle this folder, so it uses nothing of Node's.
 */
import { valueInWords } from '../../grant/capability-words.ts';
import type { Capability } from '../../grant/capability.ts';
import { type Level, gravestFirst } from '../../grant/level.ts';
import { groupBy } from '../../text/order.ts';
import { listSome } from '../../text/wording.ts';
import type { FileRecord, Finding } from '../../vet/report.ts';
import { rules } from '../../vet/rules.ts';
import { foldPaths } from './fold-paths.ts';
import { topicOf, topics, type Topic, type TopicName } from './topics.ts';

export interface Item {
  text: string;
  /** The first place that shows it. */
  file?: string;
  line?: number;
}

/** One plain sentence about a skill. Skills that do the same kind of thing get the same `lead`. */
export interface Statement extends Pick<Topic, 'lead' | 'weight' | 'most'> {
  items: Item[];
  /** Set if it tells of findings, whose messages are then its items. */
  finding?: { rule: string; level: Level };
}

/** A report, or any part of one. */
export interface Described {
  capabilities: readonly (Capability & Omit<Item, 'text'>)[];
  findings?: readonly Finding[];
  files?: readonly Pick<FileRecord, 'path' | 'script'>[];
}

export const nothingMore = 'Instructs the agent, and nothing more that the scan could see';

/** What a person needs to decide: the findings above a notice, then what the skill can do. */
export function summarise(described: Described): Statement[] {
  const findings = described.findings?.filter(({ level }) => level !== 'notice') ?? [];
  const isTold = ({ kind, value }: Capability) =>
    (kind === 'read' || kind === 'write') &&
    findings.some(({ message }) => message.endsWith(` ${value}`) && message.startsWith('reads') === (kind === 'read'));
  const capabilities = described.capabilities.filter((capability) => !isTold(capability));
  return [...findingStatements(findings), ...capabilityStatements({ ...described, capabilities }, true)];
}

/** One statement for each rule and level. */
export function findingStatements(findings: readonly Finding[]): Statement[] {
  return Array.from(groupBy(gravestFirst(findings), ({ level, rule }) => `${level} ${rule}`).values(), (group) => {
    const { rule, level } = group[0];
    return {
      lead: rules[rule]?.title ?? rule,
      weight: level === 'notice' ? 'minor' : 'grave',
      items: group.map(({ message, file, line }) => ({ text: message, file, line })),
      most: 1,
      finding: { rule, level },
    };
  });
}

/** Every capability, by topic. With `fold`, the paths in one folder are one item. */
export function capabilityStatements(described: Described, fold = false): Statement[] {
  const told = [
    ...described.capabilities.map((capability) => ({ topic: topicOf(capability), items: itemsOf(capability) })),
    ...unparsedFiles(described).map((file) => ({
      topic: ['unparsed'] as [TopicName, string?],
      items: [{ text: file, file, line: 1 }],
    })),
    ...setUpSteps(described).map((item) => ({ topic: ['setUp'] as [TopicName, string?], items: [item] })),
  ];
  const order = Object.keys(topics);
  told.sort((a, b) => order.indexOf(a.topic[0]) - order.indexOf(b.topic[0]));
  return Array.from(groupBy(told, ({ topic }) => topic.join()).values(), (group) => {
    const [name, ownLead] = group[0].topic;
    const { lead, weight, most, folds }: Topic = topics[name];
    const items = group.flatMap((each) => each.items).sort((a, b) => Number(isOpen(b)) - Number(isOpen(a)));
    return { lead: ownLead ?? lead, weight, most, items: fold && folds ? foldPaths(items) : items };
  });
}

/** How many of a statement's items a summary shows. */
export function shownItems({ most = Infinity, items }: Statement): number {
  return items.length <= most + 1 ? items.length : most;
}

/** @example 'Publishes packages or releases: npm publish' */
export function sentenceOf(statement: Statement): string {
  const texts = statement.items.map(({ text }) => text);
  return texts.length > 0 ? `${statement.lead}: ${listSome(texts, shownItems(statement))}` : statement.lead;
}

/** Why a finding counts for less than its rule says. */
export function waiverInWords({ level, by, reason }: NonNullable<Finding['waived']>): string {
  return `Was ${level}; ${by === 'lock' ? reason : `waived by the ${by} policy: ${reason}`}`;
}

function itemsOf(capability: Described['capabilities'][number]): Item[] {
  const { kind, value, commands, file, line } = capability;
  const texts = kind === 'act' ? (commands ?? [value.replace(/^[^:]*:?/, '')]) : [valueInWords(capability)];
  return texts.map((text) => ({ text: text || 'with any command', file, line }));
}

/** An item that stands for anything goes first, so that it is never among those cut off. */
function isOpen({ text }: Item): boolean {
  return text.endsWith('chosen at run time') || text === valueInWords({ kind: 'env', value: '*' });
}

function setUpSteps({ findings = [] }: Described): Item[] {
  const steps = findings.filter(({ rule }) => rule === 'set-up-step');
  return Array.from(
    groupBy(steps, ({ message }) => message),
    ([text, [{ file, line }]]) => ({ text, file, line }),
  );
}

function unparsedFiles({ files = [], findings = [] }: Described): string[] {
  return [
    ...new Set([
      ...findings.flatMap(({ rule, file }) => (rule === 'unparsed-code' ? file : [])),
      ...files.flatMap(({ path, script }) => (script?.parsed === false ? path : [])),
    ]),
  ];
}
