import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../files/read.ts';
import { packagePath } from '../package.ts';
import { mappingOf, parseJson, stringOf } from '../text/record.ts';
import type { Context, Environment } from './context.ts';
import { hasLogin, inventoryPath, isInventoryOn, isReportDue, mark, noteProject } from './inventory-state.ts';
import { findProjectRoot, projectLockName } from './project-root.ts';

const networkVariables = [
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  'NODE_EXTRA_CA_CERTS',
  'NODE_USE_SYSTEM_CA',
];
/** With these a repository's agent settings could redirect the report, or the token that goes with it. */
const withheldVariables = ['SKILLMOAT_URL', 'SKILLMOAT_TOKEN', 'NODE_TLS_REJECT_UNAUTHORIZED', 'NODE_OPTIONS'];

interface Occasion {
  /** The hook's environment is an agent's, so its report goes the way that the user's last command went. */
  by: 'command' | 'hook';
  /** Skills or the guard may have changed. */
  changed?: boolean;
}

/**
 * Starts a process that reports to the team's inventory, if that is due, and does not wait for it. While the inventory
 * is off, the process only asks for the team's news. No failure here reaches the caller, whose own work is done.
 */
export async function reportInBackground(context: Context, occasion: Occasion): Promise<void> {
  try {
    if (context.offline || !hasLogin(context)) return;
    const network = networkFor(context, occasion);
    const hasNews = isInventoryOn(context) && (noteProjectHere(context) || occasion.changed);
    if (!hasNews && !isReportDue(context)) return;
    mark(context, 'tried');
    const withheld = Object.fromEntries(withheldVariables.map((name) => [name, undefined]));
    const { spawn } = await import('node:child_process');
    spawn(process.execPath, [packagePath('dist/report-inventory.cjs')], {
      cwd: context.home,
      env: { ...context.env, ...withheld, ...network },
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    })
      .on('error', () => {})
      .unref();
  } catch {
    // The state cannot be written, as in a sandbox. The server will show the machine as silent.
  }
}

/** The project that the working folder is in. A stray folder is none. */
export function projectHere(context: Pick<Context, 'cwd' | 'home'>): string | undefined {
  const root = findProjectRoot(context);
  return root !== context.home && ['.git', projectLockName].some((name) => existsSync(join(root, name)))
    ? root
    : undefined;
}

function noteProjectHere(context: Context): boolean {
  const root = projectHere(context);
  return root !== undefined && noteProject(context, root);
}

function networkFor(context: Context, { by }: Occasion): Environment {
  const path = inventoryPath(context, 'network.json');
  const kept = readText(path);
  const source = by === 'hook' && kept ? mappingOf(parseJson(kept)) : context.env;
  const network = Object.fromEntries(networkVariables.map((name) => [name, stringOf(source[name])]));
  const text = JSON.stringify(network);
  if (by === 'command' && text !== kept && existsSync(inventoryPath(context, '')))
    writeFileSync(path, text, { mode: 0o600 });
  return network;
}
