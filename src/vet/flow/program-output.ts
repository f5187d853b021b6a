import { keysMatching, matchCommand } from '../../programs/patterns.ts';
import type { Effects } from '../../programs/program.ts';
import { readOptions } from '../../programs/shell/options.ts';
import { hole, isDynamic, baseName } from '../../programs/shell/word.ts';
import { programNamed } from '../../programs/table.ts';
import { isSpelledInEscapes, unescape } from '../languages/escapes.ts';
import { concealed, decode } from './decode.ts';
import { readEnvironment, readVariable } from './environment.ts';
import { parentOf, temporaryPath } from './files.ts';
import type { Frame } from './frame.ts';

/** What a program prints that neither contacts a host nor runs code. `data` is its input and the files that it reads. */
export function outputOf(at: Frame, [path = '', ...args]: string[], data: string, effects: Effects): string {
  const { holes } = at;
  const program = baseName(path);
  const { valued, decodes, printsEnvironment, printsNoContent } = programNamed(program) ?? {};
  const options = readOptions(args, valued);
  const [encoding] = keysMatching(decodes, options);
  if (encoding) return decode(at, encoding, data.replace(/\n$/, ''));
  if (matchCommand(printsEnvironment, options)) return readEnvironment(at);
  if (effects.printsSecret) return secretPrintedBy(at, effects.printsSecret, effects.reads[0]!);
  switch (program) {
    case '':
    case 'cat':
    case 'tee':
      return data;
    case 'echo': {
      const text = args.filter((arg, index) => index > 1 || !/^-[neE]+$/.test(arg)).join(' ');
      return /^-\w*e/.test(args[0] ?? '') ? printed(at, text) : text;
    }
    case 'printf': {
      const rest = args.slice(1);
      const text = (args[0] ?? '').replace(/%[-\d.]{0,8}([a-z])/g, (_, kind) =>
        kind === 'q' ? holes.without(rest.shift() ?? '', 'argument') : (rest.shift() ?? ''),
      );
      return printed(at, [text, ...rest].join('\n'));
    }
    case 'printenv':
      return args.map((name) => readVariable(at, name)).join('\n');
    case 'mktemp':
      return temporaryPath(at);
    case 'which':
    case 'command':
    case 'realpath':
    case 'readlink':
      return args.at(-1) ?? hole;
    case 'dirname':
      return parentOf(args.at(-1) ?? hole);
    case 'find':
      return `${args[0]}/${hole}/${args.find((_, index) => /^-i?name$/.test(args[index - 1] ?? '')) ?? holes.tainted('entry')}`;
    case 'grep':
      // One variable picked out by its full name is no longer the whole environment.
      return args.some((arg) => /^\^?[A-Z]+_\w*=?$/.test(arg)) ? holes.partOf(data, 'environment') : holes.partOf(data);
    case 'sed':
    case 'awk':
    case 'cut':
      return holes.partOf(data);
    case 'jq':
      return holes.blur(
        data + args.join('') + (args.some((arg) => /^(env|\$ENV)$/.test(arg)) ? readEnvironment(at) : ''),
      );
  }
  if (printsNoContent) return hole;
  return effects.guessed ? holes.partOf(data, 'argument') : holes.blur(data);
}

/** One entry of a keychain is most often the skill's own token. A dump of it is not. */
function secretPrintedBy({ holes }: Frame, command: string, place: string): string {
  if (command.includes('dump')) return holes.tainted('secret-file', place);
  return /key(chain|ring)s/i.test(place) ? hole : holes.tainted('secret-variable', command);
}

function printed(at: Frame, text: string): string {
  return isSpelledInEscapes(text) && !isDynamic(text) ? concealed(at, 'escapes', unescape(text)) : unescape(text);
}
