import '@xterm/xterm/css/xterm.css';
import './terminal.css';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { pathOf } from '../../../../../src/protocol/route.ts';
import { routes } from '../../../../../src/protocol/routes.ts';
import type { TerminalInput } from '../../../../../src/protocol/runs.ts';
import { Callout } from '../../../components/badge.tsx';
import { Button } from '../../../components/button.tsx';
import { Prose, sentence } from '../../../components/wording.tsx';
import { divertStyles } from './divert-styles.ts';

interface RunTerminalProps {
  projectId: string;
  runId: string;
  onLeave: () => void;
}

export function RunTerminal({ projectId, runId, onLeave }: RunTerminalProps) {
  const holder = useRef<HTMLDivElement>(null);
  const [attempt, setAttempt] = useState(0);
  const [ending, setEnding] = useState<string>();
  const leave = useEffectEvent(onLeave);
  useEffect(() => {
    setEnding(undefined);
    return attach(holder.current!, { projectId, runId }, { onEnd: setEnding, onLeave: leave });
  }, [projectId, runId, attempt]);

  return (
    <>
      {ending !== undefined && (
        <Callout tone="warning" title={<Prose text={sentence(ending || 'the terminal is closed')} />}>
          <Button onClick={() => setAttempt(attempt + 1)}>Attach again</Button>
        </Callout>
      )}
      <div className="run-terminal">
        <div ref={holder} />
      </div>
      <small>
        What you type goes to the run, so <kbd>Ctrl+C</kbd> stops it. <kbd>Shift+Esc</kbd> detaches. Each attach is in
        the audit log.
      </small>
    </>
  );
}

/** Draws the run's terminal in `holder`, and returns the function that detaches. */
function attach(
  holder: HTMLElement,
  params: { projectId: string; runId: string },
  { onEnd, onLeave }: { onEnd: (reason: string) => void; onLeave: () => void },
): () => void {
  const restoreStyles = divertStyles();
  const { fontFamily, color, backgroundColor } = getComputedStyle(holder);
  const terminal = new Terminal({
    fontFamily,
    fontSize: 13,
    theme: { foreground: color, background: backgroundColor },
    minimumContrastRatio: 4.5,
    // Text from a run stays text: it cannot make a link.
    linkHandler: { activate: () => {} },
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(holder);
  fit.fit();
  terminal.focus();

  const path = pathOf(routes.attachRun, { params, query: { columns: terminal.cols, rows: terminal.rows } });
  const socket = new WebSocket(location.origin.replace(/^http/, 'ws') + path);
  const send = (input: TerminalInput) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(input));
  const sendSize = () => send({ type: 'resize', columns: terminal.cols, rows: terminal.rows });
  socket.binaryType = 'arraybuffer';
  socket.onopen = sendSize;
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => terminal.write(new Uint8Array(data));
  socket.onclose = ({ reason }) => onEnd(reason);
  terminal.onResize(sendSize);
  terminal.onData((text) => {
    for (const data of text.match(/.{1,8000}/gsu) ?? []) send({ type: 'input', data });
  });
  // The terminal takes Tab, so the keyboard needs another way out.
  terminal.attachCustomKeyEventHandler(({ key, shiftKey }) => {
    const leaves = key === 'Escape' && shiftKey;
    if (leaves) onLeave();
    return !leaves;
  });
  const watcher = new ResizeObserver(() => fit.fit());
  watcher.observe(holder);

  return () => {
    watcher.disconnect();
    socket.onclose = null;
    socket.close();
    terminal.dispose();
    restoreStyles();
  };
}
