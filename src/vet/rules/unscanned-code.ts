import { isDynamic } from '../../programs/shell/word.ts';
import type { Frame } from '../flow/frame.ts';
import { defineRule } from './rule.ts';
import { setUpStep } from './set-up.ts';

export const remoteShell = defineRule('remote-shell', 'block', {
  title: 'A shell is connected to the network',
  why: 'Whoever is at the other end can run any command as you.',
  advice: 'Do not install it.',
});

export const decodeAndRun = defineRule('decode-and-run', 'block', {
  title: 'Code is decoded and then run',
  why: 'Encoding keeps a reviewer from reading what will run.',
  advice: 'Do not install it. Ask the author to ship the code as plain source.',
});

export const downloadAndRun = defineRule('download-and-run', 'consent', {
  title: 'Code is downloaded and then run',
  why: 'What runs is whatever the host serves at that moment. It was not scanned and is not pinned.',
  advice: 'Accept only if you trust the host, or install that tool yourself first.',
});

/** Reports code that came from the network or from a decoder, and tells whether it did. */
export function checkOrigin(at: Frame, code: string, file?: string): boolean {
  const { holes, skill } = at;
  const socket = holes.find(code, 'socket');
  const download = holes.find(code, 'download');
  const decoded = holes.find(code, 'decoded');
  const makers = holes.find(code, 'makers-download');
  const isUnscanned = Boolean(socket ?? download ?? decoded ?? makers);
  if (isUnscanned) skill.ledger.runsDynamicCode(at);
  const what = file ?? 'code';
  if (socket) skill.ledger.finding(at, remoteShell, `Runs commands that arrive from ${socket.label}`);
  else if (download && (!decoded || decoded.label === 'compression')) {
    skill.ledger.finding(at, downloadAndRun, `Runs ${what} downloaded from ${download.label}`);
  } else if (makers && (!decoded || decoded.label === 'compression')) {
    skill.ledger.finding(at, setUpStep, `Runs an installer from ${makers.label}`);
  } else if (decoded) {
    const plain = holes.reveal(code).find((text) => !isDynamic(text));
    skill.ledger.finding(
      at,
      decodeAndRun,
      `Runs ${what} concealed by ${decoded.label}${plain ? `: ${plain.slice(0, 200)}` : ''}`,
    );
  }
  return isUnscanned;
}
