import { pathSensitivity } from '../../../programs/places.ts';
import type { Script } from '../../../programs/shell/command.ts';
import { readShell } from '../../../programs/shell/read-shell.ts';
import { placeholder } from '../../flow/holes.ts';

const placeholders = /(?<!<)<[A-Za-z\u00c0-\ud7ff][\w\u00c0-\ud7ff .,:|/@#=-]{0,60}(?<! )>|\{\{[\w .-]{1,60}\}\}/g;

/** Reads shell from Markdown, which may be a transcript with prompts and output, and may hold `<placeholders>`. */
export function readShellExample(text: string): Script {
  const code = /^\s{0,8}\$ /.test(text) ? commandsOfTranscript(text) : text.replace(/^ {0,8}\$ /gm, '');
  const plain = readShell(code);
  const filled = code.replace(placeholders, placeholder);
  if (filled === code) return plain;
  // `<name> x` also parses, as two redirections. That reading stands wherever it reaches something that matters,
  // which the `/.bashrc` of `~/<name>/.bashrc` is not.
  const matters = plain.commands.some(({ redirects }) =>
    redirects.some(
      ({ kind, word }) =>
        kind !== 'text' &&
        (/^\/dev\/(tcp|udp)/.test(word.value) || (!/^\/\.\w/.test(word.value) && pathSensitivity(kind, word.value))),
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
      const isCommand = continues || /^\s{0,8}\$ /.test(line);
      continues = isCommand && /(\\|&&|\|)$/.test(line);
      if (isCommand) return line.replace(/^\s{0,8}\$ /, '');
      return /\b(curl|wget|nc|eval|(ba|z)?sh|base64|python3?|node|cat|echo)\s/.test(line) ? line : '';
    })
    .join('\n');
}
