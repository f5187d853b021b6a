import { type Argument, constantArgument } from './argument.ts';

/** The commands of cmd.exe are aliases in PowerShell, so `cmd /c del %APPDATA%\x` needs little change to be read. */
export function batchAsPowerShell(args: Argument[]): Argument | undefined {
  const start = args.findIndex(({ text = '' }) => /^\/[ck]$/i.test(text));
  const words = args.slice(start + 1).map(({ text }) => text);
  if (start < 0 || words.includes(undefined)) return undefined;
  const line =
    words.length === 1 ? words[0]! : words.map((word) => (word!.includes(' ') ? `"${word}"` : word)).join(' ');
  const code = line.replace(/\^(.)/g, '$1').replace(/[`$#{}();']/g, '`$&');
  return constantArgument(code.replace(/%(\w+)%/g, '${env:$1}').replace(/(?<![>&])&(?!&)/g, ';'));
}
