import type { Environment } from '../settings/context.ts';

/** Set for the agent and inherited by all that it starts, so that they can be found wherever they went. */
export const runMarker = 'SKILLMOAT_RUN_FOLDER';

const handover = 'SKILLMOAT_RUN_HANDOVER';
const setByTmux = ['TERM', 'TERM_PROGRAM', 'TERM_PROGRAM_VERSION', 'COLORTERM', 'TMUX', 'TMUX_PANE', 'SHELL'];

/** Left by a git hook or an agent that called us. They would tie the run to the user's checkout or conversation. */
const callersOwn = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, CLAUDECODE: undefined };

/** The caller's environment, with one more variable that carries the profile's and what tmux is about to replace. */
export function environmentForTmux(caller: Environment, profile: Environment): Environment {
  const kept = Object.fromEntries(setByTmux.map((name) => [name, caller[name]]));
  return { ...caller, [handover]: JSON.stringify({ ...kept, ...profile }) };
}

/** The caller's environment and the profile's, as they were before tmux. */
export function environmentForAgent(inTmux: Environment): Environment {
  const replaced = Object.fromEntries([...setByTmux, handover].map((name) => [name, undefined]));
  return { ...inTmux, ...replaced, ...callersOwn, ...(JSON.parse(inTmux[handover] ?? '{}') as Environment) };
}
