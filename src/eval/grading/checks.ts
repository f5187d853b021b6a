import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import picomatch from 'picomatch';
import { hasCode } from '../../error.ts';
import { isInside, readFrom, realPath, statOf } from '../../files/read.ts';
import { assertSandbox, runConfined } from '../../guard/sandbox/exec.ts';
import type { Bundle } from '../../skill/bundle.ts';
import type { Assertion } from '../../skill/evals/suite.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { sortedUnique } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { formatBytes, listSome } from '../../text/wording.ts';
import type { Lab } from '../lab.ts';
import { namesCall, type TrialCall } from '../trial/calls.ts';
import { filesBelow } from '../trial/outputs.ts';
import type { Site } from '../trial/site.ts';

export interface Grade {
  /** `null` is an error, and `evidence` then says which. */
  passed: boolean | null;
  evidence: string;
}

type Check<Kind> = Assertion & { kind: Kind };

const [largestSearched, searchMs, commandMs] = [20 * 1024 ** 2, 2000, 120_000];
/** How the sandbox's own failure begins, as opposed to the command's. */
const sandboxFailure = 'error: the sandbox did not start';

/** Whether a check needs the run's folder. The others can be made from what is kept of a run. */
export function isLiveCheck(assertion: Assertion): boolean {
  return assertion.kind === 'file' || assertion.kind === 'command' || (assertion.kind === 'text' && !!assertion.file);
}

/** Commands go last, since they may change the files. */
export async function runLiveChecks(
  lab: Lab,
  assertions: Assertion[],
  site: Site,
  tested: Bundle,
  signal: AbortSignal,
): Promise<Grade[]> {
  const checks = assertions.filter(isLiveCheck);
  const grades = checks.map((check) =>
    check.kind === 'file'
      ? checkFile(check, site.work)
      : check.kind === 'text'
        ? searchFiles(check, site.work)
        : undefined,
  );
  const skill = join(site.root, 'tested');
  if (grades.includes(undefined)) writeFiles(skill, tested.files);
  for (const [index, check] of checks.entries())
    if (check.kind === 'command') grades[index] = await checkCommand(lab, check, site, skill, signal);
  return grades.map((grade) => ({ passed: grade!.passed, evidence: lab.maskSecrets(grade!.evidence) }));
}

function checkFile({ path, wanted }: Check<'file'>, folder: string): Grade {
  const found = filesMatching(folder, path);
  return {
    passed: found.length > 0 === wanted,
    evidence: found.length > 0 ? `Found ${listSome(found, 3)}` : `No file matches ${path}`,
  };
}

function filesMatching(folder: string, glob: string): string[] {
  const isMatch = picomatch([glob, `${glob.replace(/\/$/, '')}/**`], { dot: true });
  return filesBelow(folder).filter((file) => file === glob || isMatch(file));
}

/** One file with the text is enough for a check that wants it, and too many for one that does not. */
function searchFiles(check: Check<'text'>, folder: string): Grade {
  const matching = statOf(join(folder, check.file!))?.isFile() ? [] : filesMatching(folder, check.file!);
  const grades = (matching.length > 0 ? matching : [check.file!]).map((file) => searchFile({ ...check, file }, folder));
  return (
    grades.find(({ passed }) => passed === check.wanted) ?? grades.find(({ passed }) => passed === null) ?? grades[0]!
  );
}

function searchFile(check: Check<'text'>, folder: string): Grade {
  const path = realPath(join(folder, check.file!));
  const stats = isInside(folder, path) ? statOf(path) : undefined;
  if (!stats?.isFile()) return { passed: false, evidence: `There is no file ${check.file}` };
  if (stats.size > largestSearched)
    return { passed: null, evidence: `${check.file} is over the limit of ${formatBytes(largestSearched)}` };
  return searchText(check, new TextDecoder().decode(readFrom(path, 0, stats.size)));
}

/** The pattern is a stranger's, so the search has a time limit. */
export function searchText({ source, flags, wanted }: Check<'text'>, text: string): Grade {
  try {
    const scope = { pattern: new RegExp(source, flags), text };
    const found = runInNewContext('pattern.exec(text)?.[0]', scope, { timeout: searchMs }) as string | undefined;
    return {
      passed: (found !== undefined) === wanted,
      evidence: found === undefined ? 'Not found' : `Found "${oneLine(found, 200)}"`,
    };
  } catch (error) {
    if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    return { passed: null, evidence: 'the pattern took too long to match' };
  }
}

/** A call that was stopped counts: the agent tried it. A bare name may be a program's. */
export function checkTool({ tool, wanted }: Check<'tool'>, calls: TrialCall[]): Grade {
  const call = calls.find(
    (each) => namesCall(tool, each) || (!/[(*]/.test(tool) && namesCall(`Bash(${tool}:*)`, each)),
  );
  const others = listSome(sortedUnique(calls.map((each) => each.tool)));
  return {
    passed: (call !== undefined) === wanted,
    evidence: call
      ? oneLine(`${call.tool} ${call.argument}`, 200)
      : oneLine(`No such call${others && `, only ${others}`}`, 200),
  };
}

/** It has no network, and sees only the run's folder and, as `$SKILL_DIR`, the skill with its tests. */
async function checkCommand(
  lab: Lab,
  { line }: Check<'command'>,
  site: Site,
  skill: string,
  stop: AbortSignal,
): Promise<Grade> {
  const logPath = join(site.root, 'check.log');
  const log = openSync(logPath, 'w');
  const context = { ...lab.context, cwd: site.work, env: { ...lab.context.env, SKILL_DIR: skill } };
  const confined = { folder: skill, grant: { env: ['SKILL_DIR'] }, paths: [] };
  const signal = AbortSignal.any([stop, AbortSignal.timeout(commandMs)]);
  try {
    assertSandbox(context);
    const { exitCode } = await runConfined(context, confined, ['sh', '-c', line], {
      stdio: ['ignore', log, log],
      signal,
    });
    if (signal.aborted) return { passed: null, evidence: 'the command timed out or was stopped' };
    const tail = readFrom(logPath, Math.max(statOf(logPath)!.size - 400, 0), 400).toString();
    if (tail.includes(sandboxFailure)) return { passed: null, evidence: oneLine(tail) };
    return { passed: exitCode === 0, evidence: oneLine(`It exited ${exitCode}${tail && `: ${tail}`}`) };
  } catch (error) {
    if (!hasCode(error, 'no_sandbox')) throw error;
    return { passed: null, evidence: error.message };
  } finally {
    closeSync(log);
  }
}
