import type { Oddity } from '../skill/bundle.ts';
import type { ContentRule } from './content-rules.ts';
import { quote, type Evidence } from './evidence.ts';

const wording: Record<Oddity['kind'], [ContentRule, (target: string) => string]> = {
  'escaping-link': ['escaping-link', (target) => `links to ${target}, which is not a file of the source`],
  'copied-link': ['copied-link', (target) => `is a copy of ${target}`],
  'skipped-link': ['missing-content', (target) => `is a link to ${target}, and was left out`],
  submodule: ['missing-content', () => 'is a git submodule, and was left out'],
  special: ['missing-content', () => 'is a socket, pipe or device, and was left out'],
  provenance: ['foreign-provenance', () => 'was dropped'],
};

/** Reports what the source held besides plain files. */
export function checkOddities(evidence: Evidence, oddities: readonly Oddity[]): void {
  for (const { path, kind, target = '' } of oddities) {
    const [rule, describe] = wording[kind];
    evidence.find(rule, { file: path, line: 1 }, describe(quote(target)));
  }
}
