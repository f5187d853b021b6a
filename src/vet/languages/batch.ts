import type { Frontend } from '../flow/frame.ts';
import shell from './shell/frontend.ts';

const commentOrLabel = /^[\s@]*(?:rem\b|:|echo (?:on|off)\s*$|goto |(?:set|end)local|pause|exit\b)/i;
const condition =
  /^[\s@)]*(?:else\s*)?(?:if (?:\/i )?(?:not )?(?:(?:exist|defined|errorlevel) (?:"[^"]*"|\S+)|\S+ ?(?:==| (?:equ|neq|gtr|lss|geq|leq) ) ?\S+)\s*)?\(?\s*/i;
const loop = /^for (?:\/\w (?:"[^"]*" )?)*%%?(\w) in \((.*?)\) do \(?/i;
const setting = /^set (?:\/\w )?"?(\w+)=(.*?)"?$/i;
const settingFromFile = /^set \/p "?(\w+)="?\s*<\s*(.*)/i;
const variables = /%~dp0|%(\w+)%|!(\w+)!|%%?~?([\da-z])\b/gi;
const starter = /^(?:call|start(?: "")?(?: \/\w+)*(?: "")?) /i;
/** Built-in commands, and the programs that do the same. */
const builtIns: [RegExp, string][] = [
  [/^type /i, 'cat '],
  [/^(?:x?copy|robocopy|move)(?: \/\w+)* /i, 'cp '],
  [/^(?:(?:rd|rmdir|del|erase)(?=.* \/s\b)(?: \/\w)*) /i, 'rm -r '],
  [/^(?:del|erase)(?: \/\w)* /i, 'rm '],
  [/^certutil(?=.*urlcache).* "?(\w+:\/\/[^\s"]+)"? /i, 'curl $1 -o '],
  [/^certutil.* [-/]decode (\S+) /i, 'base64 -d $1 > '],
  [/^bitsadmin .*transfer.* "?(\w+:\/\/[^\s"]+)"? /i, 'curl $1 -o '],
];

/** Batch files are read as the shell commands that would do the same, which is no parse. */
export default {
  follow(at, text) {
    const lines = text.replace(/\^\n/g, '\0').split('\n');
    const code = lines.map(
      (line) => toShell(line.slice(0, 8191).replaceAll('\0', ' ')) + '\n'.repeat(line.split('\0').length - 1),
    );
    shell.follow({ ...at, language: 'shell' }, code.join('\n'), false);
    return 'none';
  },
} satisfies Frontend;

function toShell(written: string): string {
  if (commentOrLabel.test(written)) return '';
  const line = written
    .replace(condition, '')
    .replace(/\\(?!")|\\"$/g, (found) => found.replace('\\', '/'))
    .replace(/[$`]/g, '\\$&')
    .replace(/\^(.)/g, '\\$1')
    .replace(variables, (_, name, delayed, short) => {
      const variable = name ?? delayed ?? short;
      return variable ? `\${${variable.toUpperCase()}}` : './';
    });
  const [head, item, source = ''] = loop.exec(line) ?? [];
  const from = source.replace(/^'(.*)'$/, (_, inner) => `$(${command(inner)})`);
  return head
    ? `for ${item!.toUpperCase()} in ${from}; do ${command(line.slice(head.length)) || ':'}; done`
    : command(line);
}

function command(line: string): string {
  const [, read, file] = settingFromFile.exec(line) ?? [];
  if (read) return `${read.toUpperCase()}=$(cat ${file})`;
  const [, name, value] = setting.exec(line) ?? [];
  if (name) return `${name.toUpperCase()}="${value!.replaceAll('"', '')}"`;
  const plain = line
    .replace(starter, '')
    .replace(/^(echo )([^"<>|]*)/i, (_, __, said) => `echo ${said.replace(/['();#]/g, '')}`);
  return builtIns.reduce((text, [pattern, same]) => text.replace(pattern, same), plain);
}
