import { execFile } from 'node:child_process';
import { hasCode, SkillmoatError } from '../error.ts';
import { findProgram } from '../files/find-program.ts';
import type { Checkout } from './worktree.ts';

const timeoutSeconds = 120;

/** Whatever the user's own variables say, gh asks nothing and prints only its answer. Forced colour beats `NO_COLOR`. */
const plain = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  NO_COLOR: '1',
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
  GH_DEBUG: undefined,
  DEBUG: undefined,
};

/** Runs the GitHub CLI and returns its output. */
export function gh(args: string[], checkout: Checkout, input = ''): Promise<string> {
  const options = {
    cwd: checkout.cwd,
    env: { ...checkout.env, ...plain },
    timeout: timeoutSeconds * 1000,
    killSignal: 'SIGKILL' as const,
  };
  return new Promise((resolve, reject) => {
    const child = execFile(ghProgram(checkout), args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout.trim());
      const reason = error.killed
        ? `it gave no answer in ${timeoutSeconds} seconds`
        : (stderr || error.message).trim().replace(/\s*\n\s*/g, ' ');
      reject(new SkillmoatError('gh_failed', `gh ${args.slice(0, 2).join(' ')} failed: ${reason}`, { cause: error }));
    });
    // If gh leaves before reading its input, its exit code tells why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Throws if gh is missing, or has no token for the host of this `HOST/OWNER/NAME`. It uses no network. */
export async function assertSignedIn(checkout: Checkout, repository: string | undefined): Promise<void> {
  ghProgram(checkout);
  const host = repository?.split('/')[0];
  if (!host) return;
  await gh(['auth', 'token', `--hostname=${host}`], checkout).catch((error: unknown) => {
    if (!hasCode(error, 'gh_failed')) throw error;
    // A wrapper that stands for gh may refuse to show a token, and still open pull requests.
    if (!error.message.includes('no oauth token')) return;
    throw new SkillmoatError('gh_signed_out', `pull requests are opened with gh, which is not signed in to ${host}`, {
      hint: `run \`gh auth login --hostname ${host}\``,
    });
  });
}

/** By its path, since Windows looks in the working folder first and a repository may hold a gh.exe. */
function ghProgram({ env }: Checkout): string {
  const found = findProgram(env, process.platform === 'win32' ? 'gh.exe' : 'gh');
  if (found) return found;
  throw new SkillmoatError('gh_missing', 'pull requests are opened with gh, which is not on PATH', {
    hint: 'install the GitHub CLI and run `gh auth login`',
  });
}
