import { join } from 'node:path';
import { agentHome } from '../agents/folders.ts';
import { adapterOf, adapters, headlessOf, type AdapterId } from '../agents/registry.ts';
import { readText } from '../files/read.ts';
import type { Context, Environment } from '../settings/context.ts';
import { keptFromRuns } from '../settings/kept-from-runs.ts';
import { matchesWildcard } from '../text/wildcard.ts';
import type { Plan } from './plan/plan.ts';

/** Set for the agent and inherited by all that it starts, so that they can be found wherever they went. */
export const runMarker = 'SKILLMOAT_RUN_FOLDER';

const handover = 'SKILLMOAT_RUN_HANDOVER';
const setByTmux = ['TERM', 'TERM_PROGRAM', 'TERM_PROGRAM_VERSION', 'COLORTERM', 'TMUX', 'TMUX_PANE', 'SHELL'];

/** Left by a git hook or an agent that called us. They would tie the run to the user's checkout or conversation. */
const callersOwn = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'TMUX',
  'TMUX_PANE',
  ...adapters.flatMap(({ nestingVariable }) => nestingVariable ?? []),
];

const skillmoatSecrets = ['SKILLMOAT_KEY', 'SKILLMOAT_TOKEN', 'SKILLMOAT_URL', 'SKILLMOAT_OIDC_*'];

/** What programs and toolchains need to work. */
const neededByPrograms = `PATH HOME USER LOGNAME SHELL LANG LANGUAGE LC_* TZ TERM COLORTERM NO_COLOR TMPDIR CI XDG_*
  HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy NODE_USE_ENV_PROXY
  SSL_CERT_* NODE_EXTRA_CA_CERTS *_CA_BUNDLE GIT_AUTHOR_* GIT_COMMITTER_* GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM
  JAVA_HOME GOPATH GOROOT CARGO_HOME RUSTUP_HOME NVM_DIR PYENV_ROOT VIRTUAL_ENV SKILLMOAT_*_DIR DO_NOT_TRACK`.split(
  /\s+/,
);

/** The caller's environment, with one more variable that carries the profile's and what tmux is about to replace. */
export function environmentForTmux(caller: Environment, profile: Environment): Environment {
  const kept = Object.fromEntries(setByTmux.map((name) => [name, caller[name]]));
  return { ...caller, [handover]: JSON.stringify({ kept, profile }) };
}

/** The caller's environment and the profile's, as they were before tmux. */
export function environmentsBeforeTmux(inTmux: Environment): Record<'caller' | 'profile', Environment> {
  const { kept, profile = {} } = JSON.parse(inTmux[handover] ?? '{}') as Record<string, Environment | undefined>;
  const own = Object.entries(inTmux).filter(([name]) => name !== handover && !setByTmux.includes(name));
  return { caller: { ...Object.fromEntries(own), ...kept }, profile };
}

/** The profile's variables, and the caller's without the secrets of Skillmoat or a server. */
export function environmentForAgent(
  context: Context,
  { passEnv, record }: Pick<Plan, 'passEnv'> & { record: { runtime: AdapterId } },
): Environment {
  const { caller, profile } = environmentsBeforeTmux(context.env);
  const withheld = [...callersOwn, ...skillmoatSecrets, ...keptFromRuns(context).variables];
  const passed = passEnv
    ? [...passEnv, ...neededBy(record.runtime, { ...context, env: { ...caller, ...profile } })]
    : ['*'];
  const isAmong = (patterns: string[], name: string) => patterns.some((pattern) => matchesWildcard(pattern, name));
  const inherited = Object.entries(caller).filter(([name]) => isAmong(passed, name) && !isAmong(withheld, name));
  return { ...Object.fromEntries(inherited), ...profile };
}

function neededBy(runtime: AdapterId, agent: Context): string[] {
  const read = (name: string) => readText(join(agentHome(agent, adapterOf(runtime)), name)) ?? '';
  return [...neededByPrograms, ...headlessOf(runtime).variables(agent.env, read)];
}
