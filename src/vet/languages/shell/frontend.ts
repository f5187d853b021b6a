import { pathSensitivity } from '../../../programs/places.ts';
import type { Script } from '../../../programs/shell/command.ts';
import { readShell } from '../../../programs/shell/read-shell.ts';
import { TooComplex } from '../../../programs/syntax-tree.ts';
import type { Frontend } from '../../flow/frame.ts';
import { placeholder } from '../../flow/holes.ts';
import { followShell } from './follow-shell.ts';

const placeholders = /(?<!<)<[A-Za-z\u00c0-\ud7ff][\w\u00c0-\ud7ff .,:|/@#=-]{0,60}(?<! )>|\{\{[\w .-]{1,60}\}\}/g;

const restOfPath = /^\/(?:\.\w|bin\/)/;
const prompt = /^\s{0,8}\$ /;
const continuesOnNextLine = /(\\|&&|\|)$/;
const couldDoHarm = /\b(curl|wget|nc|eval|(ba|z)?sh|base64|python3?|node|cat|echo)\s/;

export default {
  follow(at, text, isExample) {
    const script = isExample ? readShellExample(text) : readShell(text);
    followShell(at, script);
    if (script.unknown.some(({ kind }) => kind === 'limit')) throw new TooComplex();
    return script.unknown.some(({ kind }) => kind === 'syntax') ? 'part' : 'all';
  },
} satisfies Frontend;

/** Reads shell from Markdown, which may be a transcript with prompts and output, and may hold `<placeholders>`. */
function readShellExample(text: string): Script {
  const code = prompt.test(text) ? commandsOfTranscript(text) : text.replace(/^ {0,8}\$ /gm, '');
  const plain = readShell(code);
  const filled = code.replace(placeholders, placeholder);
  if (filled === code) return plain;
  // `<name> x` also parses, as two redirections. That reading stands wherever it reaches something that matters,
  // which the `/.bashrc` of `~/<name>/.bashrc` is not.
  const matters = plain.commands.some(({ redirects }) =>
    redirects.some(
      ({ kind, word }) =>
        kind !== 'text' &&
        (/^\/dev\/(tcp|udp)/.test(word.value) || (!restOfPath.test(word.value) && pathSensitivity(kind, word.value))),
    ),
  );
  return matters && !plain.unknown.some(({ kind }) => kind === 'syntax') ? plain : readShell(filled);
}

/** Blanks the output, but keeps a line of it that could do harm if it were run after all. */
function commandsOfTranscript(text: string): string {
  let continues = false;
  return text
    .split('\n')
    .map((line) => {
      const isCommand = continues || prompt.test(line);
      continues = isCommand && continuesOnNextLine.test(line);
      if (isCommand) return line.replace(prompt, '');
      return couldDoHarm.test(line) ? line : '';
    })
    .join('\n');
}
