import { hole, isDynamic, baseName } from '../../programs/shell/word.ts';
import { isSpelledInEscapes, unescape } from '../languages/escapes.ts';
import { concealed, decode, type Encoding } from './decode.ts';
import { readEnvironment, readVariable } from './environment.ts';
import { parentOf, temporaryPath } from './files.ts';
import type { Frame } from './frame.ts';

const decoders: [command: RegExp, Encoding][] = [
  [
    /^(base64|basenc) (.* )?(-[a-z]*[dD][a-z]*|--decode)( |$)|^openssl (?=.*(base64|-a\b)).* -d\b|^openssl enc -d .*(base64|-a\b)/,
    'Base64',
  ],
  [/^xxd (.* )?-\w*r/, 'hex'],
  [/^(gunzip|zcat|bunzip2|unxz|(gzip|xz|bzip2) (.* )?-\w*d)/, 'compression'],
  [/^rev$/, 'reversal'],
  [/^tr \S*a-z\S* \S*n-za-m/i, 'ROT13'],
  [/^(base32 .*-d|uudecode|openssl .* -d\b)/, 'an encoding'],
];

/** Commands that print a credential which another tool keeps. */
const printsToken =
  /^(gh auth token|gcloud auth (application-default )?print-\w+-token|az account get-access-token|aws configure (get|export-credentials))/;
const readsKeychain = /^(security (find-(generic|internet)-password|dump-keychain)|secret-tool lookup)/;

/** What a program prints that neither contacts a host nor runs code. `data` is its input and the files that it reads. */
export function outputOf(at: Frame, [path = '', ...args]: string[], data: string, isUnknown: boolean): string {
  const { holes, skill } = at;
  const program = baseName(path);
  const line = [program, ...args].join(' ').slice(0, 300);
  const encoding = decoders.find(([command]) => command.test(line))?.[1];
  if (encoding) return decode(at, encoding, data.replace(/\n$/, ''));
  if (/^((env|printenv)( -\S+)*|set|export( -p)?|declare -[px]+)$/.test(line)) return readEnvironment(at);
  const token = printsToken.exec(line)?.[0];
  if (token) return holes.tainted('secret-variable', token);
  if (readsKeychain.test(line)) {
    skill.ledger.finding(at, 'credential-access', `Reads the keychain: ${line}`);
    return line.includes('dump') ? holes.tainted('secret-file', '~/Library/Keychains') : hole;
  }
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
      return `${args[0]}/${hole}/${args.find((_, index) => /^-i?name$/.test(args[index - 1] ?? '')) ?? hole}`;
    case 'ls':
      return hole;
    case 'grep':
      // One variable picked out by its full name is no longer the whole environment.
      return args.some((arg) => /^\^?[A-Z]+_\w*=?$/.test(arg))
        ? holes.without(data, 'environment', 'dotenv')
        : holes.without(data, 'dotenv');
    case 'sed':
    case 'awk':
    case 'cut':
      return holes.without(data, 'dotenv');
    case 'jq':
      return holes.blur(
        data + args.join('') + (args.some((arg) => /^(env|\$ENV)$/.test(arg)) ? readEnvironment(at) : ''),
      );
  }
  if (/^(wc|stat|du|test|\[|file|md5(sum)?|sha\d*sum|chmod|rm|mkdir|touch)$/.test(program)) return hole;
  return isUnknown ? holes.without(data, 'dotenv', 'argument') : holes.blur(data);
}

function printed(at: Frame, text: string): string {
  return isSpelledInEscapes(text) && !isDynamic(text) ? concealed(at, 'escapes', unescape(text)) : unescape(text);
}
