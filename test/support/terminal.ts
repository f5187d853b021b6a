import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Folder, Machine } from './machine.ts';
import { programs } from './programs.ts';
import { skipWithout } from './skip.ts';

let opened = 0;

/** Runs a program, by default the built command, in a real terminal. When it ends the screen shows `[exit N]`. */
export function openTerminal(
  machine: Machine,
  folder: Folder,
  args,
  { env = {}, program = [process.execPath, programs.skillmoat], rows = 50 } = {},
) {
  skipWithout('tmux');
  const socket = join(machine.root, `terminal-${opened++}`);
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...words], {
      env: { ...machine.env, ...env },
      encoding: 'utf8',
    });
  tmux(
    'new-session',
    '-d',
    '-x',
    '110',
    '-y',
    String(rows),
    '-c',
    folder.path,
    'sh',
    '-c',
    '"$@"; echo "[exit $?]"; sleep 300',
    'sh',
    ...program,
    ...args,
  );
  onTestFinished(() => void tmux('kill-server'));
  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-');
  return {
    screen,
    /** Takes tmux key names, such as `Enter`, and plain text. */
    press: (...keys) => void tmux('send-keys', ...keys),
    shows: (text) => expect.poll(screen, { timeout: 60_000, interval: 50 }).toMatch(text),
  };
}
