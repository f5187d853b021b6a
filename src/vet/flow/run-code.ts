import { dynamic } from '../../grant/capability.ts';
import { hole, isDynamic } from '../../programs/shell/word.ts';
import { isExample } from '../languages/javascript/worth-following.ts';
import { keyOf } from './files.ts';
import type { Frame, Given } from './frame.ts';
import { placeholder } from './holes.ts';
import { archiveHolding } from './unpacked.ts';

/** Holes that stand where a statement starts, and so are code rather than a value inside it. */
const statementHoles = /(?<=^|[\n;&|])[ \t]{0,40}[\ue000-\uf8ff]+/g;

/** Notes that the code hands `code` to an interpreter, follows it where it is known, and gives its output. */
export function runCode(at: Frame, language: Frame['language'], code: string, given: Given = {}): string {
  const { holes, skill } = at;
  const asCode = code.match(statementHoles)?.join('') ?? '';
  // A decoded constant is concealed code wherever it stands; a decoded unknown inside a command is only an argument.
  const constants = code
    .match(/[\ue000-\uf8ff]/g)
    ?.slice(0, 50)
    .filter((each) => holes.reveal(each).every((text) => !isDynamic(text)));
  const isReported = checkOrigin(at, asCode + (constants?.join('') ?? ''));
  let output = '';
  for (const text of holes.reveal(code)) {
    if (language === 'shell' && isDynamic(text)) checkInjection(at, text);
    if (text.trim().length > 1) output += skill.runText(at, language, text, given);
    else if (isDynamic(text) && text !== placeholder) {
      if (language === 'shell') skill.ledger.capability(at, 'command', dynamic);
      if (!isReported) skill.ledger.finding(at, 'dynamic-code', 'Runs code that is built at run time');
    }
  }
  return output || hole;
}

/** Notes that the code runs a file: one of the skill's own, or one that it wrote earlier. Gives its output. */
export function runScript(at: Frame, language: Frame['language'], path: string, given: Given = {}): string {
  const { holes, skill } = at;
  const paths = holes.reveal(path);
  const { position } = at;
  // The file may be written by a unit that is read after this one.
  skill.later(at, () => {
    at.position = position;
    for (const each of paths) {
      const content = skill.written.get(keyOf(each)) ?? (own ? undefined : archiveHolding(at, each));
      if (content && isDynamic(content)) checkOrigin(at, content, each);
      else if (content) skill.runText(at, language, content);
    }
  });
  const own = skill.runFile(at, paths, given);
  return own?.output || hole;
}

/** Reports code that came from the network or from a decoder, and tells whether it did. */
export function checkOrigin(at: Frame, code: string, file?: string): boolean {
  const { holes, skill } = at;
  const socket = holes.find(code, 'socket');
  const download = holes.find(code, 'download');
  const decoded = holes.find(code, 'decoded');
  const what = file ?? 'code';
  if (socket) skill.ledger.finding(at, 'remote-shell', `Runs commands that arrive from ${socket.label}`);
  else if (download && (!decoded || decoded.label === 'compression')) {
    skill.ledger.finding(at, 'download-and-run', `Runs ${what} downloaded from ${download.label}`);
  } else if (decoded) {
    const plain = holes.reveal(code).find((text) => !isDynamic(text));
    skill.ledger.finding(
      at,
      'decode-and-run',
      `Runs ${what} concealed by ${decoded.label}${plain ? `: ${plain.slice(0, 200)}` : ''}`,
    );
  }
  return Boolean(socket ?? download ?? decoded);
}

function checkInjection(at: Frame, command: string): void {
  const { ledger } = at.skill;
  if (at.holes.find(command, 'argument') && !isExample(at.unit))
    ledger.finding(
      at,
      'argument-to-shell',
      `An argument of the script becomes part of the shell command ${command.slice(0, 200)}`,
    );
  else if (command.trim().length > 1 && !command.includes(placeholder))
    ledger.finding(at, 'dynamic-code', `Builds the shell command ${command.slice(0, 200)}`);
}
