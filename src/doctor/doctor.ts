import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { agents, detectAgents, type Agent } from '../agents/agents.ts';
import { bridgeStatus, type BridgeStatus } from '../agents/claude-code/bridge-status.ts';
import { findAdapter } from '../agents/registry.ts';
import { catalogReader, type Catalog } from '../catalog/catalog.ts';
import { isExpected, messageOf } from '../error.ts';
import { findProgram } from '../files/find-program.ts';
import { guardStatus, type GuardStatus } from '../guard/setup/status.ts';
import { globalScope, projectScope } from '../project/scope.ts';
import { warningOnce, type Context } from '../settings/context.ts';
import { bridgeProblems } from './bridge-problems.ts';
import { catalogProblems } from './catalog-problems.ts';
import { installProblems } from './install-problems.ts';
import { needsProblems } from './needs-problems.ts';
import { orItsError, type Problem } from './problem.ts';
import { scanProblems } from './scan-problems.ts';
import { guardProblems, programProblems } from './setup-problems.ts';

export interface AgentSummary {
  id: string;
  name: string;
  /** The names of the skills that it loads. */
  skills: string[];
  shadowed: number;
  rejected: number;
  disabled: number;
  tokens: number;
  budget?: number;
  /** Absent for an agent that has no hooks for the guard. */
  guard?: 'on' | 'off' | 'untried' | 'not in force';
}

export interface Diagnosis {
  agents: AgentSummary[];
  bridge: BridgeStatus['state'];
  /** Worst first. */
  problems: (Omit<Problem, 'repair'> & { fixable: boolean })[];
  /** The problems that `fix` mended. */
  fixed: Omit<Problem, 'repair'>[];
}

export interface DoctorOptions {
  /** Make the repairs that can lose nothing and approve nothing. */
  fix?: boolean;
  /** How to repair the bridge: pass `() => bridgeOn(context)`. */
  renewBridge?: () => unknown;
}

/**
 * Examines the agents, skills and set-up of this machine and project. Without `fix` it repairs nothing and asks no source.
 *
 * @example (await doctor(context)).problems.map(({ message, fix }) => `${message}: ${fix}`)
 */
export async function doctor(context: Context, options: DoctorOptions = {}): Promise<Diagnosis> {
  const quiet = warningOnce(context);
  const before = await diagnose(quiet, options);
  const repairs = options.fix ? new Set(before.problems.flatMap(({ repair }) => repair ?? [])) : [];
  for (const repair of repairs) {
    try {
      await repair();
    } catch (error) {
      if (!isExpected(error)) throw error;
      context.warn(`a repair failed: ${messageOf(error)}`);
    }
  }
  const now = options.fix ? await diagnose(quiet, options) : before;
  const remaining = new Set(now.problems.map(({ message }) => message));
  return {
    ...now,
    // What a repair has just left is for the user to do.
    problems: now.problems.map(({ repair, ...problem }) => ({
      ...problem,
      fixable: !options.fix && repair !== undefined,
    })),
    fixed: before.problems.flatMap(({ repair, ...problem }) =>
      repair && !remaining.has(problem.message) ? problem : [],
    ),
  };
}

async function diagnose(context: Context, { renewBridge }: DoctorOptions) {
  const [project, user] = [projectScope(context), globalScope(context)];
  const problems: Problem[] = [];
  // First, since reading a lock settles an interrupted install.
  for (const scope of project.root === user.root ? [user] : [project, user])
    problems.push(...(await orItsError(installProblems(context, scope))));

  const present = presentAgents(context, project.root);
  const ids = present.map(({ id }) => id);
  const readCatalog = catalogReader(context);
  const catalogs = await Promise.all(ids.map((agent) => readCatalog({ agent })));
  const shared = await readCatalog();
  context.progress('Checking the guard');
  const guard = await guardStatus(context);
  const bridge = bridgeStatus(context);
  // Runs and MCP read folders that perhaps no agent here does.
  const covered = new Set(
    catalogs.flatMap(({ skills, excluded }) => [...skills, ...excluded].map(({ realPath }) => realPath)),
  );
  const uncovered = (skills: Catalog['skills']) => skills.filter(({ realPath }) => !covered.has(realPath));
  const all = [...catalogs, { ...shared, skills: uncovered(shared.skills), excluded: uncovered(shared.excluded) }];

  problems.push(
    ...catalogProblems(context, all),
    ...(await orItsError(
      scanProblems(
        context,
        all.flatMap(({ skills }) => skills),
      ),
    )),
    ...(await orItsError(
      needsProblems(
        context,
        all.flatMap(({ skills }) => skills),
      ),
    )),
    ...(ids.some((id) => findAdapter(id)?.takesBridge) ? await bridgeProblems(context, bridge, renewBridge) : []),
    ...guardProblems(context, guard, ids),
    ...programProblems(context, guard),
  );
  const levels = ['error', 'warning', 'note'];
  return {
    agents: present.map((agent, index) => summarise(agent, catalogs[index]!, guard)),
    bridge: bridge.state,
    problems: [...new Map(problems.map((problem) => [problem.message, problem])).values()].sort(
      (a, b) => levels.indexOf(a.level) - levels.indexOf(b.level),
    ),
  };
}

/** An agent is here if it has left its files, is on PATH, or has a folder of its own in the project. */
function presentAgents(context: Context, projectRoot: string): Agent[] {
  const detected = detectAgents(context, projectRoot);
  return agents.filter((agent) => {
    const program = findAdapter(agent.id)?.program;
    const hasFolder =
      !agent.shared && agent.projectFolder.startsWith('.') && existsSync(join(projectRoot, agent.projectFolder));
    return detected.includes(agent) || hasFolder || (program && findProgram(context.env, program));
  });
}

function summarise(
  { id, name }: Agent,
  { skills, excluded, tokens, budget }: Catalog,
  { agents: guarded }: GuardStatus,
): AgentSummary {
  const counted = (wanted: string) => excluded.filter(({ status }) => status === wanted).length;
  const guard = guarded.find(({ agent }) => agent === id);
  return {
    id,
    name,
    skills: skills.map((skill) => skill.name),
    shadowed: counted('shadowed'),
    rejected: counted('rejected'),
    disabled: counted('disabled'),
    tokens,
    budget,
    guard: guard && (guard.inForce ? 'on' : guard.untried ? 'untried' : guard.installed ? 'not in force' : 'off'),
  };
}
