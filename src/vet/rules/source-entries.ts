import type { Oddity } from '../../skill/bundle.ts';
import { quote, type Evidence } from '../evidence.ts';
import { defineRule, type Rule } from './rule.ts';

export const escapingLink = defineRule('escaping-link', 'block', {
  title: 'A link leaves the source',
  why: 'Following it would copy one of your own files, such as a key, into a place where the agent reads it.',
  advice: 'Ask the author to ship the file itself. The link is never read or installed.',
});

export const missingContent = defineRule('missing-content', 'notice', {
  title: 'Something that the skill refers to is not in it',
  why: 'A Git LFS pointer, a submodule or a link to a file outside the folder is installed without its content.',
  advice: 'Expect that part not to work, or ask the author to ship the content.',
});

export const copiedLink = defineRule('copied-link', 'notice', {
  title: 'A link is installed as a copy',
  why: 'Its target lies in the same source, and was scanned under the name of the link.',
  advice: 'Nothing.',
});

export const foreignProvenance = defineRule('foreign-provenance', 'notice', {
  title: "The source's own `.skillmoat.json` was dropped",
  why: 'That file records where a skill came from, so a source cannot supply it.',
  advice: 'Nothing.',
});

const wording: Record<Oddity['kind'], [Rule, (target: string) => string]> = {
  'escaping-link': [escapingLink, (target) => `links to ${target}, which is not a file of the source`],
  'copied-link': [copiedLink, (target) => `is a copy of ${target}`],
  'skipped-link': [missingContent, (target) => `is a link to ${target}, and was left out`],
  submodule: [missingContent, () => 'is a git submodule, and was left out'],
  special: [missingContent, () => 'is a socket, pipe or device, and was left out'],
  provenance: [foreignProvenance, () => 'was dropped'],
};

/** Reports what the source held besides plain files. */
export function checkOddities(evidence: Evidence, oddities: readonly Oddity[]): void {
  for (const { path, kind, target = '' } of oddities) {
    const [rule, describe] = wording[kind];
    evidence.find(rule, { file: path, line: 1 }, describe(quote(target)));
  }
}
