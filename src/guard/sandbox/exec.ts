import { spawn, type StdioOptions } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import { isInside, realPath } from '../../files/read.ts';
import { packagePath } from '../../package.ts';
import { interpretersOf } from '../../programs/interpreters.ts';
import type { Context } from '../../settings/context.ts';
import { scriptPath } from '../grants/script-paths.ts';
import { currentRun } from '../run-settings.ts';
import { checkSkill } from '../skills/check-skill.ts';
import { requireCopies, type SkillChoice } from '../skills/find.ts';
import { sandboxProblem } from './availability.ts';
import { confinementOf, guardedAgentFolders, environmentOf, type Confined } from './confinement.ts';
import { makeMountPoint, removeIfUnused } from './mount-points.ts';
import type { SandboxJob } from './sandbox.entry.ts';

export interface ExecOptions extends SkillChoice {
  script: string;
  args?: string[];
  /** By default the script shares this process's streams. */
  stdio?: StdioOptions;
}

/**
 * Runs a skill's script in an OS sandbox with only the granted hosts, paths and variables. It never runs one without.
 *
 * @example const { exitCode } = await execScript(context, { skill: 'pdf', script: 'scripts/fill.py', args: ['a.pdf'] });
 */
export async function execScript(context: Context, options: ExecOptions): Promise<{ exitCode: number }> {
  const [known] = await requireCopies(context, options);
  const file = join(known.folder, scriptPath(context, known, options.script));
  const { skill, refusal } = await checkSkill(context, known);
  if (refusal) throw new SkillmoatError('skill_refused', refusal, { kind: 'refused' });
  const { project, readOnly } = currentRun(context) ?? {};
  if (project && !isInside(project, realPath(context.cwd)))
    throw new SkillmoatError('outside_run', `in this run, scripts work only inside ${project}`, { kind: 'refused' });
  assertSandbox(context);
  const words = [...startOf(context, file), ...(options.args ?? [])];
  return runConfined(context, skill, words, { readOnly, stdio: options.stdio });
}

export function assertSandbox(context: Context): void {
  const problem = sandboxProblem(context);
  if (problem) throw new SkillmoatError('no_sandbox', problem.reason, { kind: 'refused', hint: problem.hint });
}

/** Runs a command in the sandbox that a skill's grant describes, once `assertSandbox` has passed. `signal` ends it. */
export async function runConfined(
  context: Context,
  skill: Confined,
  words: string[],
  { readOnly, stdio = 'inherit', signal }: { readOnly?: boolean; stdio?: StdioOptions; signal?: AbortSignal },
): Promise<{ exitCode: number }> {
  const temp = realPath(mkdtempSync(join(context.env.TMPDIR || tmpdir(), 'skillmoat-')));
  let made: string[] = [];
  try {
    const config = confinementOf(context, skill, temp, readOnly);
    const mountPoints = config.filesystem.denyWrite.flatMap((path) => {
      const own = guardedAgentFolders.find(({ folder }) => path.endsWith(`/${folder}`));
      return own ? [path, ...(own.mountPoints ?? []).map((name) => join(path, name))] : [];
    });
    made = [...mountPoints, ...config.filesystem.allowWrite].filter(
      (path) => !existsSync(path) && makeMountPoint(path),
    );
    const job: SandboxJob = { words, config };
    const proxies = Object.entries(context.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
    const env = {
      ...Object.fromEntries(proxies),
      ...environmentOf(context, skill),
      TMPDIR: temp,
      CLAUDE_CODE_TMPDIR: temp,
      // Apple's `python3` and `git` keep a cache in the user's temp folder. A script that could write that one could
      // choose what they start outside the sandbox.
      xcrun_db: join(temp, 'xcrun_db'),
    };
    const child = spawn(process.execPath, [packagePath('dist/sandbox.cjs'), JSON.stringify(job)], {
      cwd: context.cwd,
      env,
      stdio,
    });
    signal?.addEventListener('abort', () => child.kill());
    return await new Promise((resolve, reject) => {
      child.on('error', reject);
      child.on('exit', (code, killer) => resolve({ exitCode: code ?? 128 + constants.signals[killer!] }));
    });
  } finally {
    rmSync(temp, { recursive: true, force: true });
    made.reverse().forEach(removeIfUnused);
  }
}

function startOf({ env }: Context, file: string): string[] {
  const shebang = /^#![ \t]*(\S+)[ \t]*([^\r\n]*)/.exec(readFileSync(file).toString('utf8', 0, 256));
  if (shebang && existsSync(shebang[1]!)) return [shebang[1]!, ...shebang[2]!.split(/\s+/).filter(Boolean), file];
  const names = interpretersOf(file);
  const interpreter = names.find((name) => findProgram(env, name));
  if (interpreter) return [interpreter, file];
  if (names.length === 0 && statSync(file).mode & 0o100) return [file];
  throw new SkillmoatError('no_interpreter', `nothing here can run ${file}`, {
    hint: names.length > 0 ? `install ${names[0]}` : 'give the script a #! line',
  });
}
