import type { Evidence } from '../evidence.ts';
import type { Passage } from './passage.ts';

/** Each kind's fixed start, and the exact shape of the rest. `publish` refuses a match, so nothing looser is here. */
const kinds: [name: string, start: string, rest: string][] = [
  ['a GitHub token', 'gh[pousr]_', '[A-Za-z\\d]{36}'],
  ['a GitHub token', 'github_pat_', '\\w{60,100}'],
  ['a GitLab token', 'glpat-', '[\\w-]{20,100}'],
  ['an AWS access key', 'A[KS]IA', '[A-Z\\d]{16}\\b'],
  ['an Anthropic or OpenAI key', 'sk-', '(?:(?:ant|proj|svcacct)-[\\w-]{32,200}|[A-Za-z\\d]{48})'],
  ['a Stripe key', '[sr]k_live_', '[A-Za-z\\d]{20,120}'],
  ['a Slack token', 'xox[abprs]-', '\\d{8,16}-[\\w-]{16,100}'],
  ['an npm token', 'npm_', '[A-Za-z\\d]{36}'],
  ['a Hugging Face token', 'hf_', '[A-Za-z\\d]{34}'],
  ['a Google API key', 'AIza', '[\\w-]{35}'],
  ['a Skillmoat token', 'smt_', '[\\w-]{32,100}'],
  ['a private key', 'BEGIN [A-Z ]{0,20}PRIVATE KEY', '(?: BLOCK)?-----(?:\\s|\\\\n){1,40}[A-Za-z\\d+/]{60,80}'],
];

const secret = new RegExp(`\\b(?:${kinds.map(([, start, rest]) => `${start}(${rest})`).join('|')})`, 'g');
const keyBody = /PRIVATE KEY(?: BLOCK)?-----(?:(?:\s|\\n){1,40}[A-Za-z\d+/=]{4,80}){1,200}/g;
const placeholder = /example|sample|dummy|fake|your|redacted|placeholder|x{5}|0{8}|123456|abcdef/i;

/** Reports credentials written out in full. The message never holds one. */
export function checkSecrets(evidence: Evidence, passage: Passage): void {
  for (const match of passage.text.matchAll(secret)) {
    const group = match.findIndex((rest, index) => index > 0 && rest !== undefined);
    const rest = match[group]!;
    if (placeholder.test(rest) || new Set(rest).size < 9) continue;
    const start = match[0].slice(0, -rest.length);
    evidence.find(
      'embedded-secret',
      passage.at(match.index),
      `holds what looks like ${kinds[group - 1]![0]} (${start}***)`,
    );
  }
}

/** Masks only those exact shapes. A looser mask could be used to hide code from a reviewer. */
export function withoutSecrets(text: string): string {
  const stars = (lines: string) => lines.replace(/[A-Za-z\d+/=]{16,}/g, '***');
  return text.replace(keyBody, stars).replace(secret, (whole) => `${whole.slice(0, 4)}***`);
}
