// `supervise ID` is the program in a run's tmux session. `recover ID` is what its watchdog starts if it dies.
import { closeSync, createWriteStream, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, unless } from '../../error.ts';
import { createContext } from '../../settings/context.ts';
import { printable } from '../../text/printable.ts';
import { logLine, type LogEvent } from '../log.ts';
import { runFiles } from '../store.ts';
import { failed } from './open-run.ts';
import { supervise } from './supervise.ts';

const [job, id = ''] = process.argv.slice(2);
const context = createContext();
const files = runFiles(context, id);

/** Past this much unread text, the screen misses lines. The log has them all. */
const mostUnread = 64 * 1024;

async function inTmux(): Promise<void> {
  const stop = new AbortController();
  const cancel = () => writeFileSync(files.cancelled, '');
  process.on('SIGINT', cancel);
  process.on('SIGHUP', () => stop.abort(failed('its tmux session was closed')));
  process.on('SIGTERM', () => stop.abort(failed('its supervisor was sent SIGTERM')));
  // Not `process.stdout`, which would block this process: tmux stops reading while a viewer in control mode lags.
  const screen = createWriteStream('', { fd: 1, autoClose: false });
  // The terminal goes away with tmux, and the run must still be finished.
  for (const stream of [process.stdin, screen]) stream.on('error', () => {});
  // In raw mode Ctrl-C reaches only this process, not git, and no key can freeze the output.
  process.stdin.setRawMode(true).on('data', (keys: Buffer) => keys.includes(3) && cancel());

  const show = (text: string) => screen.writableLength < mostUnread && screen.write(`${printable(text)}\n`);
  show(`Run ${id}. Ctrl-C cancels it.`);
  await supervise(context, files, stop, (events: LogEvent[]) => show(events.map(logLine).join('\n')));
  await Promise.race([new Promise((shown) => screen.end(shown)), sleep(1000)]);
}

function leave(code: number): never {
  // Node aborts if it cannot restore the settings of a terminal that is gone.
  for (const descriptor of [0, 1, 2]) closeSync(descriptor);
  process.exit(code);
}

process.on('uncaughtException', (error) => {
  unless(['ENOENT', 'ENOSPC'], () => writeFileSync(files.crash, `its supervisor failed: ${messageOf(error)}`));
  leave(1);
});

const work =
  job === 'supervise' ? inTmux() : import('./recover.ts').then(({ recoverRun }) => recoverRun(context, files, 5000));
void work.then(() => leave(0));
