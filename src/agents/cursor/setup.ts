import { flatHooks } from '../formats/flat-hooks.ts';
import type { HookRoles } from '../formats/registration.ts';
import type { HookSetup } from '../setup.ts';
import { cursor } from './adapter.ts';

/** No hook is marked `failClosed`, which would take the guard's silence for a failure. A gate exits with 2 instead. */
const roles: HookRoles = {
  sessionStart: 'note',
  beforeSubmitPrompt: 'note',
  subagentStart: 'note',
  preToolUse: 'gate',
};

const { register, problems } = flatHooks(cursor, roles, 'timeout');

export const cursorSetup: HookSetup = { register, problems };
