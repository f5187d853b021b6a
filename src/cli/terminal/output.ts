import { hasCode } from '../../error.ts';
import { oneLine } from '../../text/printable.ts';
import { render, style, wantsColour } from './style.ts';

const { stdout, stderr } = process;

// A reader such as `head` may leave early. The command still finishes its work.
for (const stream of [stdout, stderr]) {
  stream.on('error', (error: Error) => {
    if (!hasCode(error, 'EPIPE', 'ERR_STREAM_DESTROYED')) throw error;
  });
}

/** Prints data on standard output. */
export function print(text: string | undefined): void {
  if (text) write(stdout, `${render(text, wantsColour(stdout))}\n`);
}

export function printJson(value: unknown, indent = 2): void {
  if (value === undefined) return;
  // JSON leaves the C1 controls as they are, and terminals obey some of them.
  const text = JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
  write(stdout, `${text}\n`);
}

/** Prints a message for the person on standard error. */
export function tell(text: string | undefined): void {
  if (text !== undefined) write(stderr, `${render(text, wantsColour(stderr))}\n`);
}

export function warn(message: string): void {
  tell(`${style.yellow('warning:')} ${message}`);
}

const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
/** When the person last saw anything. Work that blocks the timer is shown only if its first report finds it overdue. */
let quietSince = Date.now() - process.uptime() * 1000;
let progress: { message: string; since: number; drawn: number; timer: NodeJS.Timeout } | undefined;

/** Shows what is going on, once it has taken a moment, on a terminal's last line. Any other output clears it. */
export function showProgress(message: string | undefined): void {
  if (message === undefined) {
    if (progress?.drawn) stderr.write('\r\x1b[K');
    clearInterval(progress?.timer);
    progress = undefined;
  } else if (stderr.isTTY) {
    progress ??= { message, since: quietSince, drawn: 0, timer: setInterval(draw, 80).unref() };
    progress.message = message;
    draw();
  }
}

function draw(): void {
  const now = Date.now();
  if (!progress || now - progress.since < 150 || now - progress.drawn < 70) return;
  progress.drawn = now;
  stderr.write(
    `\r\x1b[K${frames[Math.floor(now / 80) % frames.length]} ${oneLine(progress.message, (stderr.columns || 80) - 3)}`,
  );
}

function write(stream: NodeJS.WriteStream, text: string): void {
  showProgress(undefined);
  quietSince = Date.now();
  stream.write(text);
}
