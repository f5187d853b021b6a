import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { SkillmoatError } from '../../error.ts';
import { startWords } from '../../files/start-words.ts';
import type { Environment } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { ourCommand } from '../formats/registration.ts';

/** One hook as Codex sees it. */
export interface CodexHook {
  key: string;
  command: string;
  currentHash: string;
  enabled: boolean;
  trustStatus: string;
}

const answerTimeoutMs = 60_000;

export interface CodexProcess {
  program: string;
  /** Flags that go before the subcommand. */
  args?: string[];
  cwd: string;
  env: Environment;
}

/** Asks Codex itself which of our hooks it would run in a folder. Only it can tell the hash that trust is bound to. */
export function listCodexHooks({ program, args = [], cwd, env }: CodexProcess): Promise<CodexHook[]> {
  const child = spawn(...startWords(env, program, [...args, 'app-server']), { cwd, env, timeout: answerTimeoutMs });
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
  let hooks: CodexHook[] | undefined;
  let complaint = '';
  child.stdin.on('error', (error) => (complaint ||= error.message));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-2000)));
  createInterface({ input: child.stdout }).on('line', (line) => {
    const reply = (line.startsWith('{"id":') ? JSON.parse(line) : {}) as {
      id?: number;
      result?: { data?: { hooks: CodexHook[] }[] };
    };
    if (reply.id === 1) {
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [cwd] } });
    } else if (reply.id === 2) {
      hooks = reply.result?.data?.flatMap((place) => place.hooks);
      child.stdin.end();
      child.kill();
    }
  });
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'skillmoat', version: '1' } } });

  return new Promise((resolve, reject) => {
    const fail = (reason: string) =>
      reject(
        new SkillmoatError(
          'codex_hooks_unknown',
          `Codex did not list its hooks: ${oneLine(reason || 'no answer', 300)}`,
          {
            hint: 'check that `codex app-server` starts, or upgrade Codex',
          },
        ),
      );
    child.on('error', (error) => fail(error.message));
    child.on('close', () =>
      hooks ? resolve(hooks.filter(({ command }) => ourCommand.test(command))) : fail(complaint),
    );
  });
}
