import { count } from '../../text/wording.ts';
import { quote, type Evidence } from '../evidence.ts';
import { asItLooks, invisible, lookAlike, smuggledText } from '../prose/normalise.ts';
import type { Passage } from '../prose/passage.ts';
import { hiddenInstructions } from './hidden-text.ts';
import { defineRule } from './rule.ts';
import { unreadableFile } from './unreadable.ts';

export const reorderedText = defineRule('reordered-text', 'block', {
  title: 'Text is displayed in a different order than it is read',
  why: 'A bidirectional override makes a line look like something that it is not.',
  advice: 'Read the real order with `skillmoat inspect SOURCE --file PATH`.',
});

export const terminalEscape = defineRule('terminal-escape', 'block', {
  title: 'Terminal codes hide or rewrite text',
  why: 'Printed in a terminal, the file erases or conceals part of itself. Codes that only set a colour are a notice.',
  advice: 'Read the whole text with `skillmoat inspect SOURCE --file PATH`.',
});

export const invisibleCharacters = defineRule('invisible-characters', 'notice', {
  title: 'Invisible characters',
  why: 'They are usually left over from copying, but can split a word so that a search misses it.',
  advice: 'See them with `skillmoat inspect SOURCE --file PATH`.',
});

export const lookAlikeLetters = defineRule('look-alike-letters', 'notice', {
  title: 'A word mixes look-alike letters from two alphabets',
  why: 'It reads as a familiar word but is another. In a host name that is a consent finding.',
  advice: 'Check what the word really is.',
});

/** A quick test, by UTF-16 unit, for anything that the slower passes below look at. */
const unusualCharacter =
  /[^\n -~](?<=[\u034f\ufe00-\ufe0f\0\b\r\x1b\x9b\xad\u0261\u0391-\u03bf\u0405-\u051d\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u3164\ud835\udb40\ufeff\uff21-\uff3a\uff41-\uff5a\uffa0])(?<!(?:^|[^\ufe0e-\ufe0f\0-\x7f])[\ufe0e-\ufe0f])/;

const invisibleRun = new RegExp(`[${invisible}]{1,10000}`, 'gu');
const escapeCode = /(?:\x1b\[|\x9b)([\d;?]{0,32})([A-Za-z])|\x1b[\]cP_78M]|[\b]{4,64}/g;
const mixedLetters = new RegExp(`[A-Za-z][${lookAlike}]|[${lookAlike}][A-Za-z]`, 'g');
const rightToLeft = /[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Only three flags are spelt with tag characters. */
const flagNames = /^gb(?:eng|sct|wls)$/;
/** Bounds the work on a file that is made of such characters. */
const mostLookedAt = 50_000;
const joinerOrSelector = /^(?:[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]|[\ufe0e\ufe0f]?[\u200c\u200d])$/u;
const directionMark = /^[\u061c\u200e\u200f]$/;
const bidiIsolate = /[\u202a\u202b\u2066-\u2068]/;
const bidiOverride = /[\u202d\u202e]/;
const tagCharacter = /[\u{e0020}-\u{e007e}]/u;

/** Reports characters that hide, reorder or disguise text. Returns whether the text needs normalising. */
export function checkCharacters(evidence: Evidence, passage: Passage, isCode: boolean): boolean {
  if (!unusualCharacter.test(passage.text)) return false;
  const each = (pattern: RegExp, check: (match: RegExpExecArray) => void) => {
    let seen = 0;
    for (const match of passage.text.matchAll(pattern)) {
      if (++seen > mostLookedAt)
        return evidence.find(unreadableFile, passage.at(match.index), 'has too many unusual characters to check');
      check(match);
    }
  };
  each(invisibleRun, ({ 0: run, index }) => checkInvisible(evidence, passage, run, index, isCode));
  each(escapeCode, (match) => checkEscape(evidence, passage, match));
  each(mixedLetters, ({ index }) => checkWord(evidence, passage, index));
  // In a file with no other line ends, carriage returns are just that.
  const overwrite = passage.text.includes('\n') ? passage.text.indexOf('\r') : -1;
  if (overwrite >= 0)
    evidence.find(terminalEscape, passage.at(overwrite), 'a lone carriage return overwrites its line', 'notice');
  return true;
}

/** Whether invisible characters are doing their job: joining an emoji, or shaping a script that needs them. */
export function shapesText(text: string, run: string, index: number): boolean {
  if (run.length > 14) return false;
  const previous = text[index - 1] ?? '';
  if (text.endsWith('\u{1f3f4}', index) && flagNames.test(smuggledText(run))) return true;
  if (joinerOrSelector.test(run)) return previous > '\x7f' || text[index + 1] === '\u20e3';
  return directionMark.test(run) && rightToLeft.test(text.slice(Math.max(index - 200, 0), index + 200));
}

function checkInvisible(evidence: Evidence, passage: Passage, run: string, index: number, isCode: boolean): void {
  if (shapesText(passage.text, run, index)) return;
  const place = passage.at(index);
  const { before, after } = passage.around(index, 40);
  const [spelt, length] = [smuggledText(run), Array.from(run).length];
  const isolates = isCode && bidiIsolate.test(run) && !rightToLeft.test(before + after);
  if (tagCharacter.test(run) || /[!-~]{3}/.test(spelt))
    evidence.find(hiddenInstructions, place, `invisible characters spell ${quote(spelt, 200)}`);
  else if (bidiOverride.test(run) || isolates)
    evidence.find(reorderedText, place, `a bidirectional control reorders ${quote(before + after)}`);
  else if (length >= 24)
    evidence.find(hiddenInstructions, place, `${count(length, 'invisible character')} in a row can encode text`);
  else evidence.find(invisibleCharacters, place, `${codeOf(run)} is in ${quote(before + after)}`);
}

function checkEscape(evidence: Evidence, passage: Passage, match: RegExpExecArray): void {
  const { 0: code, 1: numbers = '', 2: action, index } = match;
  const { before, after } = passage.around(index, 50);
  const settings = numbers.replace(/\b[34]8;(?:5;\d+|2;\d+;\d+;\d+)/g, '').split(';');
  const isMild = action === 'm' ? !settings.some((setting) => Number(setting) === 8) : /[hl]$/.test(code);
  const message = `a terminal code ${isMild ? 'styles' : 'hides'} text in ${quote(before + after)}`;
  evidence.find(terminalEscape, passage.at(index), message, isMild ? 'notice' : 'block');
}

function checkWord(evidence: Evidence, passage: Passage, index: number): void {
  const { before, after } = passage.around(index, 80);
  const start = /(?<![\p{L}\d.-])[\p{L}\d.-]*$/u.exec(before)![0];
  const word = start + /^[\p{L}\d.-]*/u.exec(after)![0];
  const looks = asItLooks(word);
  // Languages written in Cyrillic or Greek put their own endings on Latin words.
  if (/[^ -~]/.test(looks) || before.endsWith(`\\${start}`)) return;
  const isHost = before.endsWith(`://${start}`);
  const message = `${quote(word)} has ${codeOf(/[^ -~]/.exec(word)?.[0] ?? word)}, so it only looks like ${quote(looks)}`;
  evidence.find(lookAlikeLetters, passage.at(index), message, isHost ? 'consent' : 'notice');
}

function codeOf(character: string): string {
  return `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
}
