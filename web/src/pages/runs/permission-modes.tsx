import { permissionModes, type PermissionMode } from '../../../../src/protocol/run.ts';
import { Callout } from '../../components/badge.tsx';

const warnings: Record<PermissionMode, [title: string, detail: string] | undefined> = {
  plan: ['The agent only plans', 'It reads the repository and changes nothing.'],
  dontAsk: [
    'Only what is already permitted runs',
    "Anything beyond the skill's allowed-tools is denied, edits included.",
  ],
  manual: ['Nobody answers the agent during a run', 'Whatever it would ask about is denied, edits included.'],
  acceptEdits: undefined,
  auto: ['The agent decides for itself', 'It runs the commands that it judges harmless, without asking.'],
  bypassPermissions: [
    "The agent's permission checks are off",
    "It can run any command as the runner's user. Only the guard is left, and it cannot see what a program does.",
  ],
};

/** The modes that a runner with this ceiling takes. */
export function modesUpTo(ceiling: PermissionMode | null | undefined): PermissionMode[] {
  return permissionModes.slice(0, permissionModes.indexOf(ceiling ?? 'acceptEdits') + 1);
}

export function ModeWarning({ mode }: { mode: PermissionMode }) {
  const warning = warnings[mode];
  return (
    warning && (
      <Callout tone={mode === 'bypassPermissions' ? 'bad' : 'warning'} title={warning[0]}>
        {warning[1]}
      </Callout>
    )
  );
}
