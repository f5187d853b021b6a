import { basename, join, relative } from 'node:path';
import { claudeCode } from '../agents/claude-code/adapter.ts';
import { bridgeStatus, type BridgeStatus } from '../agents/claude-code/bridge-status.ts';
import { readClaudeSettings } from '../agents/claude-code/settings.ts';
import { agentHome } from '../agents/folders.ts';
import { bridgedCatalog } from '../catalog/bridged.ts';
import type { CatalogSkill } from '../catalog/model.ts';
import { realPath } from '../files/read.ts';
import { shortPath } from '../files/short-path.ts';
import type { Context } from '../settings/context.ts';
import { count, listSome, shellWord } from '../text/wording.ts';
import { pathWord, type Problem } from './problem.ts';

/** `renewBridge` is passed in because the bridge stands above the doctor. */
export async function bridgeProblems(
  context: Context,
  bridge: BridgeStatus,
  renewBridge?: () => unknown,
): Promise<Problem[]> {
  const problems = readClaudeSettings(context, context.cwd)
    .filter(({ values }) => !values)
    .map(({ file }): Problem => {
      const message = `Claude Code ignores ${shortPath(context, file)}, which is not strict JSON`;
      return {
        code: 'settings-ignored',
        level: 'error',
        path: file,
        message,
        fix: 'take out its comments and trailing commas',
      };
    });

  const { state, reason, options } = bridge;
  if (state === 'broken' || state === 'outdated') {
    const level = state === 'broken' ? 'error' : 'warning';
    problems.push({
      code: `bridge-${state}`,
      level,
      message: `the bridge is ${state}: ${reason}`,
      fix: 'skillmoat bridge on',
      repair: renewBridge,
    });
  } else if (state === 'blocked') {
    problems.push({
      code: 'bridge-blocked',
      level: 'error',
      message: `the bridge is blocked: ${reason}`,
      fix: 'take that setting out',
    });
  } else if (state === 'off') {
    const unseen = (await bridgedCatalog(context, options)).skills
      .filter(({ origin, path }) => origin !== 'bundled' && basename(join(path, '../..')) === '.agents')
      .map(({ name, bridged }) => (bridged === 'instead' ? `${name} (another of that name wins)` : name));
    const message = `Claude Code does not see ${count(unseen.length, 'skill')} in .agents/skills: ${listSome(unseen, 4)}`;
    if (unseen.length > 0) problems.push({ code: 'unbridged', level: 'note', message, fix: 'skillmoat bridge on' });
  }
  return problems;
}

export function isBridgeOff(context: Context): boolean {
  return bridgeStatus(context).state === 'off';
}

/** A skill that Claude Code loads itself has its hooks. */
export function linkingFix(context: Context, { path, origin }: CatalogSkill): string {
  const own = origin === 'user' ? agentHome(context, claudeCode) : join(path, '../../..', claudeCode.home.folder);
  const folder = join(own, 'skills');
  const [into, target] = [pathWord(context, folder), shellWord(relative(realPath(folder), realPath(path)))];
  return `mkdir -p ${into} && ln -s ${target} ${pathWord(context, join(folder, basename(path)))}`;
}
