import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../../settings/context.ts';
import { runMarker } from '../environment.ts';
import { killTree } from './process-tree.ts';

/** Starts an agent in a process group of its own, with the prompt on its input. `env` must hold the run's marker. */
export async function startAgent([program, ...args]: string[], prompt: string, cwd: string, env: Environment) {
  const child = spawn(program!, args, { cwd, env, detached: true });
  await once(child, 'spawn');
  const [exited, closed] = [once(child, 'exit'), once(child, 'close')];
  let complaint = '';
  child.stdin.on('error', () => {}).end(prompt);
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-4096)));
  return {
    child,
    /** The end of its standard error. */
    complaint: () => complaint,
    lastWords: () => complaint.trim().split('\n').slice(-3).join(' '),
    untilExitOr: (signal: AbortSignal) => Promise.race([exited, once(signal, 'abort')]),
    /** Ends it and all that it started, and reads what is left of its output. */
    async killAll() {
      await killTree({ marker: `${runMarker}=${env[runMarker]}`, leader: child.pid });
      // A process that got away may hold the pipes open.
      await Promise.race([closed, sleep(5000, undefined, { ref: false })]);
      child.stdout.destroy();
    },
  };
}
