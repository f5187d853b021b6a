import { readOptions } from './shell/options.ts';
import { baseName } from './shell/word.ts';

/** Programs that type into a terminal or window, each with the arguments that make it do so. */
const typists: Record<string, RegExp> = {
  tmux: /\b(send(-k\w*)?|paste(b|-buffer)?|pipep|pipe-pane|attach\S*)\b/,
  screen: /-\w*[Xxr]\b/,
  zellij: /\b(write(-chars)?|attach)\b/,
  wezterm: /\bsend-text\b/,
  kitty: /\bsend-(text|key)\b/,
  kitten: /\bsend-(text|key)\b/,
  osascript: /./,
  xdotool: /./,
  ydotool: /./,
  wtype: /./,
  expect: /./,
};

export const terminalDevice = /^\/dev\/(pts\/|tty.)|^\/proc\/[^/]+\/fd\//;

/** Whether a command sends keystrokes to another program's terminal. */
export function typesIntoTerminal([program = '', ...args]: readonly string[]): boolean {
  const name = baseName(program);
  return Object.hasOwn(typists, name) && typists[name]!.test(args.join(' '));
}

const sendKeys = /^send(-k\w*)?$/;
const keyName = /^(Enter|C-\w|Escape|Tab|Up|Down)$/;

/** The line that `tmux send-keys` types, which a shell there would run. */
export function lineTypedBy([program = '', ...args]: readonly string[]): string | undefined {
  const start = baseName(program) === 'tmux' ? args.findIndex((arg) => sendKeys.test(arg)) : -1;
  if (start < 0) return undefined;
  const { operands } = readOptions(args.slice(start + 1), '-t -N');
  return operands.filter((key) => !keyName.test(key)).join(' ');
}
