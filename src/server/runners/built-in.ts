import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ignoring } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { readText } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { packagePath } from '../../package.ts';
import type { BuiltInRunner } from '../../protocol/link/routes.ts';
import { rest } from '../chores.ts';
import { minute, now } from '../clock.ts';
import type { Chore, Services } from '../feature.ts';
import { newSecret } from '../secret.ts';
import { isDatabaseOpen, noteServerSecrets, serverVariables } from './server-secrets.ts';

/** Keeps one runner going as a process of its own. Of replicas that share a data folder, one at a time has it. */
export function builtInRunner(services: Services): Chore {
  const folder = join(services.folder, 'built-in-runner');
  let quickEnds = 0;
  async function runAndRest(): Promise<void> {
    const startedAt = Date.now();
    await runOnce(services, folder);
    // One that cannot start, say on broken settings, is tried less and less often.
    quickEnds = Date.now() - startedAt < minute ? quickEnds + 1 : 0;
    await rest(Math.min(250 * 2 ** quickEnds, minute), services.stopping);
  }
  return {
    name: 'the built-in runner',
    everyMs: 1000,
    run: () => exclusively(join(folder, 'claims'), runAndRest, { timeoutMs: 0 }).catch(ignoring('busy')),
  };
}

async function runOnce(services: Services, folder: string): Promise<void> {
  const { context, localUrl, log, stopping } = services;
  // Unlike the server, its runner must not start without the note.
  noteServerSecrets(context, services.folder);
  const token = await enrol(services, folder);
  const exposure = (await isDatabaseOpen(context.env))
    ? 'PostgreSQL lets this machine in without a password'
    : undefined;
  if (stopping.aborted) return;
  const child = spawn(process.execPath, [packagePath('dist/built-in-runner.cjs')], {
    cwd: context.cwd,
    env: Object.fromEntries(Object.entries(context.env).filter(([name]) => !serverVariables.test(name))),
    stdio: ['pipe', 'ignore', 'pipe'],
    windowsHide: true,
  });
  createInterface(child.stderr).on('line', (line) => log.warn('the built-in runner warns', { line }));
  // If it ends before it reads this, its exit says so.
  child.stdin.on('error', () => {});
  child.stdin.write(
    `${JSON.stringify({ url: localUrl, token, stateFolder: join(folder, 'state'), exposure } satisfies BuiltInRunner)}\n`,
  );
  const stop = () => {
    child.stdin.end();
    setTimeout(() => child.kill('SIGKILL'), 5000).unref();
  };
  stopping.addEventListener('abort', stop);
  const [code, signal] = await once(child, 'exit').finally(() => stopping.removeEventListener('abort', stop));
  child.stdin.destroy();
  if (!stopping.aborted) log.warn('the built-in runner ended, and will be started again', { code, signal });
}

/** Its token is new each time and never on disk. Its id stays with the folder that holds its runs. */
async function enrol({ db, database }: Services, folder: string): Promise<string> {
  const file = join(folder, 'id');
  // Where there is one replica the id is fixed, so that projects find it again after a restore into a new folder.
  const kept = readText(file)?.trim();
  const id = kept || (database.openChannel ? randomUUID() : 'built-in');
  if (!kept) writeAtomically(file, `${id}\n`);
  const { secret, hash } = newSecret('smr_');
  await db
    .insertInto('runners')
    .values({ id, name: id === 'built-in' ? id : `built-in on ${hostname()}`, hash, builtIn: 1, createdAt: now() })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ hash }))
    .execute();
  return secret;
}
