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
