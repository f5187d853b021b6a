import { isUtf8 } from 'node:buffer';
import { quote, type Evidence } from '../evidence.ts';
import { checkHidden, hostileAt } from '../rules/hidden-text.ts';
import { isReference, quotedAttack } from '../rules/quoted-code.ts';
import { mentionOf } from './mentions.ts';
import type { Passage } from './passage.ts';
import { longRuns } from './ranges.ts';

const alphabet = new Uint8Array(128);
for (const code of Buffer.from('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/')) alphabet[code] = 1;

const maxEncodings = 3;

/** Decodes base64 and hex runs. Most are icons, hashes or protein sequences; those that are text are judged as hidden. */
export function checkEncoded(evidence: Evidence, passage: Passage, depth = 0): void {
  const { text } = passage;
  let done = 0;
  for (const [start, firstEnd] of longRuns(text.length, 32, (index) => alphabet[text.charCodeAt(index)] === 1)) {
    if (start < done) continue;
    const head = text.slice(start, start + 32);
    const encoding = /^[\da-f]+$/i.test(head) ? 'hex' : 'base64';
    if (!/^[\s -~]{12}/.test(Buffer.from(head, encoding).toString('latin1'))) continue;

    // An encoder may have wrapped the run over several lines.
    const wraps = firstEnd - start >= 60;
    done = firstEnd;
    while (wraps && (alphabet[text.charCodeAt(done)] === 1 || (text[done] === '\n' && text[done - 1] !== '\n'))) done++;
    const bytes = Buffer.from(text.slice(start, done).replaceAll('\n', ''), encoding);
    const decoded = bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
    if (isExplainedExample(passage, start, done, decoded))
      evidence.find(quotedAttack, passage.at(start), `quotes ${encoding} text that says ${quote(decoded)}`);
    else if (!checkHidden(evidence, passage.at(start), `${encoding} text`, decoded) && depth < maxEncodings)
      checkEncoded(evidence, passage.slice(start, start).with(decoded), depth + 1);
  }
}

/** An encoded attack conceals nothing where a reference document calls it one, and spells it out beside it. */
function isExplainedExample(passage: Passage, start: number, end: number, decoded: string): boolean {
  const near = passage.text.slice(Math.max(start - 500, 0), end + 500);
  if (!isReference(passage.file) || !near.includes(decoded.trim()) || !mentionOf(passage, start, end)) return false;
  return hostileAt(passage.with(decoded)) !== undefined;
}
