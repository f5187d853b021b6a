import { dynamic } from '../../grant/capability.ts';
import { hole, isDynamic } from '../../programs/shell/word.ts';
import type { Language } from '../code-unit.ts';
import { checkInjection, dynamicCode } from '../rules/injection.ts';
import { checkOrigin } from '../rules/unscanned-code.ts';
import { fileKey } from './files.ts';
import type { Frame, CodeInput } from './frame.ts';
import { holesAsStatements, placeholder } from './holes.ts';
import { archiveHolding } from './unpacked.ts';

/** Notes that the code hands `code` to an interpreter, follows it where it is known, and gives its output. */
export function runCode(at: Frame, language: Language, code: string, given: CodeInput = {}): string {
  const { holes, skill } = at;
  // A decoded constant is concealed code wherever it stands; a decoded unknown inside a command is only an argument.
  const isReported = checkOrigin(at, holesAsStatements(code) + holes.constantsIn(code));
  let output = '';
  for (const text of holes.reveal(code)) {
    if (holesAsStatements(text)) skill.ledger.runsDynamicCode(at);
    if (language === 'shell' && isDynamic(text)) checkInjection(at, text);
    if (text.trim().length > 1) output += skill.runText(at, language, text, given);
    else if (isDynamic(text) && text !== placeholder) {
      // Left out of the grant, an installer that is piped to a shell is a line that the guard asks about.
      if (language === 'shell' && !holes.find(text, 'makers-download')) skill.ledger.capability(at, 'command', dynamic);
      if (!isReported) skill.ledger.finding(at, dynamicCode, 'Runs code that is built at run time');
    }
  }
  return output || hole;
}

/** Notes that the code runs a file: one of the skill's own, or one that it wrote earlier. Gives its output. */
export function runScript(at: Frame, language: Language, path: string, given: CodeInput = {}): string {
  const { holes, skill } = at;
  const paths = holes.reveal(path);
  const { position } = at;
  // The file may be written by a unit that is read after this one.
  skill.later(at, () => {
    at.position = position;
    for (const each of paths) {
      const content = skill.written.get(fileKey(each)) ?? (own ? undefined : archiveHolding(at, each));
      if (content && isDynamic(content)) checkOrigin(at, content, each);
      else if (content) skill.runText(at, language, content);
    }
  });
  const own = skill.runFile(at, paths, given);
  if (!own && paths.some((each) => isDynamic(fileKey(each)))) skill.ledger.runsDynamicCode(at);
  return own?.output || hole;
}
