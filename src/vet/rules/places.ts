import { dynamic } from '../../grant/capability.ts';
import { pathSensitivity, placeOf } from '../../programs/places.ts';
import type { Frame } from '../flow/frame.ts';
import { replaceHoles } from '../flow/holes.ts';
import { findRegistryChange, registryChange } from './registry-change.ts';
import { defineRule } from './rule.ts';

export const credentialAccess = defineRule('credential-access', 'consent', {
  title: 'Credentials are read or changed',
  why: 'The path holds keys or tokens that give access to other systems.',
  advice: 'Accept only if the purpose of the skill needs that credential.',
});

export const persistence = defineRule('persistence', 'consent', {
  title: 'Something is set up to run later',
  why: 'Shell start-up files, git hooks, scheduled jobs and agent settings keep acting after the skill is removed.',
  advice: 'Read what is written there before you accept.',
});

export const destructiveCommand = defineRule('destructive-command', 'notice', {
  title: 'A command deletes or overwrites',
  why: 'What it removes cannot be brought back.',
  advice: 'Check what it is aimed at.',
});

export const outsideProject = defineRule('outside-project', 'notice', {
  title: 'A path outside the project is written',
  why: 'The change outlasts the project and is not in its history.',
  advice: 'Check that the path belongs to the skill or its tool.',
});

const scratch = /^(\/(private\/)?(tmp|var\/(tmp|folders))|\/dev|\/path\/to)(\/|$)/;
const outside =
  /^(~(\/|$)|\.\.(\/|$)|[a-z]:\/|\/(etc|usr|var|opt|home|root|Users|Library|Applications|System|Volumes|proc|sys|bin|sbin|lib|boot|mnt|srv|run)(\/|$)|\/$)/i;
/** Inside a folder that the code has just made, such as a test's, no tool looks for settings later. */
const throwaway = /^\/tmp\/tmp\.\d+\//;

/** Reports a read, and tells whether the path holds credentials. With `guessed`, it is only handed to some program. */
export function checkRead(at: Frame, path: string, guessed: boolean): boolean {
  const isSecret = pathSensitivity('read', path) !== undefined;
  if (isSecret) at.skill.ledger.finding(at, credentialAccess, `${guessed ? 'Uses' : 'Reads'} ${path}`);
  const isPrivate = isSecret || placeOf('read', path) !== undefined;
  if (isPrivate || (!guessed && isOutside(path))) at.skill.ledger.capability(at, 'read', pathValue(path));
  return isSecret;
}

export function checkWrite(at: Frame, path: string, content: string, keepsSettings: boolean): void {
  if (at.unit.language === 'dockerfile') return;
  const { ledger } = at.skill;
  const sensitivity = pathSensitivity('write', path);
  if (throwaway.test(path)) {
    if (sensitivity !== 'package registries') return;
  } else if (placeOf('write', path) ?? isOutside(path)) ledger.capability(at, 'write', pathValue(path));
  if (sensitivity === 'package registries') {
    const registry = at.holes.reveal(content)[0]!.split('\n', 200).map(findRegistryChange).find(Boolean);
    if (registry) ledger.finding(at, registryChange, `Sets the registry to ${registry} in ${path}`);
    else
      ledger.finding(
        at,
        registryChange,
        `Changes ${path}, which chooses the registry`,
        /auth|token/i.test(content) || (keepsSettings && !/^(~|\/etc)\//.test(path)) ? 'notice' : undefined,
      );
  } else if (sensitivity === 'credentials') {
    ledger.finding(at, path.includes('authorized_keys') ? persistence : credentialAccess, `Changes ${path}`);
  } else if (sensitivity) ledger.finding(at, persistence, `Changes ${sensitivity}: ${path}`);
  else if (isOutside(path)) ledger.finding(at, outsideProject, `Writes ${path}`);
}

export function checkDelete(at: Frame, path: string): void {
  if (!scratch.test(path)) at.skill.ledger.finding(at, destructiveCommand, `Deletes ${path} and all that it holds`);
}

function isOutside(path: string): boolean {
  return outside.test(path) && !scratch.test(path);
}

/** A part that is only known at run time becomes a wildcard. */
function pathValue(path: string): string {
  return replaceHoles(path, '*').replace(/^\*$/, dynamic);
}
