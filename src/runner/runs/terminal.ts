import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { attachCommand } from '../../run/runs.ts';
import { runPane } from '../../run/tmux.ts';
import type { Context } from '../../settings/context.ts';
import { splitLines } from '../../text/split-lines.ts';

interface Size {
  columns: number;
  rows: number;
}

export interface Terminal {
  /** What a terminal emulator is to be fed: the screen as it stands, then all that follows. It ends with the session. */
  output: AsyncIterable<Buffer>;
  type: (bytes: Buffer) => void;
  resize: (size: Size) => void;
}

const scrollback = 1000;
const detachWithinMs = 5000;
const keysAtOnce = 256;
const outputMark = `%output ${runPane} `;

/**
 * Attaches to a run through tmux's control mode. Keys go to the run's program alone, as numbers, so nothing typed
 * reaches tmux's own key bindings or commands, which could open a shell.
 */
export async function openTerminal(context: Context, id: string, size: Size, signal: AbortSignal): Promise<Terminal> {
  const { program, args, cwd } = await attachCommand(context, id, { control: true });
  const tmux = spawn(program, args, {
    cwd,
    env: { ...context.env, TMUX: undefined },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  await once(tmux, 'spawn');
  tmux.stdin.on('error', () => {});
  signal.addEventListener('abort', () => {
    tmux.stdin.end();
    setTimeout(() => tmux.kill('SIGKILL'), detachWithinMs).unref();
  });

  const command = (line: string) => void tmux.stdin.write(`${line}\n`);
  const resize = ({ columns, rows }: Size) => command(`refresh-client -C ${columns},${rows}`);
  resize(size);
  command(`capture-pane -t ${runPane} -p -e -J -S -${scrollback}`);
  return {
    // One character a byte, since tmux may cut a UTF-8 sequence in two.
    output: screenOf(splitLines(tmux.stdout.setEncoding('latin1'))),
    resize,
    type(bytes) {
      for (let at = 0; at < bytes.length; at += keysAtOnce)
        command(`send-keys -t ${runPane} -H${bytes.toString('hex', at, at + keysAtOnce).replace(/../g, ' $&')}`);
    },
  };
}

/** A command's reply lies between `%begin TAG` and `%end TAG`. The first that says anything is the captured screen. */
async function* screenOf(lines: AsyncIterable<string>): AsyncGenerator<Buffer> {
  let reply: { tag: string; lines: string[] } | undefined;
  let isDrawn = false;
  for await (const line of lines) {
    if (!reply) {
      if (line.startsWith('%begin ')) reply = { tag: line.slice('%begin '.length), lines: [] };
      const written = isDrawn && line.startsWith(outputMark) && line.slice(outputMark.length);
      if (written) yield Buffer.from(written.replace(/\\([0-7]{3})/g, fromOctal), 'latin1');
    } else if (line === `%error ${reply.tag}`) reply = undefined;
    else if (line !== `%end ${reply.tag}`) reply.lines.push(line);
    else {
      if (!isDrawn && reply.lines.length > 0) {
        isDrawn = true;
        const used = reply.lines.slice(0, reply.lines.findLastIndex(Boolean) + 1);
        yield Buffer.from(`\x1b[H\x1b[2J${used.map((text) => `${text}\r\n`).join('')}`, 'latin1');
      }
      reply = undefined;
    }
  }
}

const fromOctal = (_escape: string, digits: string) => String.fromCharCode(parseInt(digits, 8));
