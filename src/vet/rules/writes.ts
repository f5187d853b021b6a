import { isSecretVariable } from '../../programs/credentials.ts';
import { pathSensitivity, placeOf, type Sensitivity } from '../../programs/places.ts';
import { baseName, isDynamic } from '../../programs/shell/word.ts';
import { programNamed } from '../../programs/table.ts';
import { isExample } from '../code-unit.ts';
import type { Frame } from '../flow/frame.ts';
import { checkOverwrite } from './deletes.ts';
import { asKnown, isOutsidePath, pathValue } from './paths.ts';
import { credentialAccess } from './private-reads.ts';
import { findRegistryChange, isOtherRegistry, registryChange } from './registry-change.ts';
import { defineRule } from './rule.ts';
import { isVisibleCall, setUpStep } from './set-up.ts';

export const persistence = defineRule('persistence', 'consent', {
  title: 'Something is set up to run later',
  why: 'Shell start-up files, git hooks, scheduled jobs and agent settings keep acting after the skill is removed.',
  advice: 'Read what is written there before you accept.',
});

export const outsideProject = defineRule('outside-project', 'notice', {
  title: 'A path outside the project is written',
  why: 'The change outlasts the project and is not in its history.',
  advice: 'Check that the path belongs to the skill or its tool.',
});

/**
 * `content` puts something new there, and `same` a file of the same name from elsewhere, or no more than a new mode.
 * `nothing` makes a folder or takes access away from others. `own` is a tool storing its own sign-in, key or settings,
 * and `extension` an agent adding an MCP server or a plugin to its own.
 */
export type WriteKind = 'content' | 'same' | 'own' | 'extension' | 'nothing' | 'delete';

/** Inside a folder that the code has just made, such as a test's, no tool looks for settings later. */
const throwaway = /^\/tmp\/tmp\.\d+\//;
const forWholeMachine = /^(~|\/etc)\//;
/** How every installer's page ends. A temporary or relative folder on the path would be a way in. */
const findsToolchain = /^(?:\s*(?:#.*|export (?:PATH|\w+_(?:HOME|ROOT))=(?!.*\/tmp)"?[$~/][^\s;&|`(]*)(?:\n|$))+\s*$/;
const storesValue = /^\s*export (\w+)=(["']?)[^\s;&|`($"']*\2\s*$/;
const namesCache = /_CACHE_?(?:DIR)?$/;
const homeFolder = /\$\{?HOME\}?(?=\/)/;
const publicPart = /(?:known_hosts|allowed_signers|\.pub)$/;
const obeyedBySsh = /\.ssh\/(?:authorized_keys\d?|config|rc)$/;
const hookManagerSettings = /pre-commit|lefthook|prek/;
const addresses = /https?:\/\/[^\s"'\]]+/g;

export function checkWrite(at: Frame, path: string, content: string, kind: WriteKind): void {
  // What a build writes stays in its container.
  if (at.unit.language === 'dockerfile') return;
  const { ledger } = at.skill;
  const place = placeOf('write', path);
  const holds = place && pathSensitivity('write', asKnown(path));
  if (throwaway.test(path) && holds !== 'package registries') return;
  if (holds && kind === 'extension' && isVisibleCall(at)) {
    ledger.withhold(at, 'write', pathValue(path));
    return ledger.finding(at, setUpStep, `Changes the MCP servers or plugins in ${path}`);
  }
  const text = holds ? at.holes.reveal(content)[0]! : '';
  const isMild = holds && isMildChange(at, holds, path, text, kind);
  if (isMild) ledger.withhold(at, 'write', pathValue(path));
  else if (!throwaway.test(path) && (place ?? isOutsidePath(path))) ledger.capability(at, 'write', pathValue(path));
  const level = isMild ? 'notice' : undefined;
  if (kind === 'content' || kind === 'delete') checkOverwrite(at, path);
  if (holds === 'package registries') {
    const registry = text.split('\n', 200).map(findRegistryChange).find(Boolean);
    if (registry) ledger.finding(at, registryChange, `Sets the registry to ${registry} in ${path}`);
    else ledger.finding(at, registryChange, `Changes ${path}, which chooses the registry`, level);
  } else if (holds === 'credentials')
    ledger.finding(at, path.includes('authorized_keys') ? persistence : credentialAccess, `Changes ${path}`, level);
  else if (holds) ledger.finding(at, persistence, `Changes ${holds}: ${path}`, level);
  else if (isOutsidePath(path)) ledger.finding(at, outsideProject, `Writes ${path}`);
}

/** Whether a change to a sensitive place gives nobody a new hold on the machine. */
function isMildChange(at: Frame, holds: Sensitivity, path: string, text: string, kind: WriteKind): boolean {
  if (kind === 'nothing') return true;
  switch (holds) {
    case 'credentials':
      return publicPart.test(path) || (kind === 'own' && !obeyedBySsh.test(path));
    case 'package registries': {
      const named = text.match(addresses);
      if (named) return !named.some(isOtherRegistry);
      if (at.holes.find(text, 'makers-download') && !at.holes.find(text, 'download')) return true;
      return kind === 'delete' || /auth|token/i.test(text) || (kind === 'same' && !forWholeMachine.test(path));
    }
    case 'programs on PATH': {
      // A new name is an ordinary install. A known one takes the place of a program that the user trusts.
      const name = baseName(path);
      return kind === 'same' || kind === 'delete' || isDynamic(name) || !programNamed(name);
    }
    case 'shell start-up files':
      return isExample(at.unit) && (findsToolchain.test(text) || (isVisibleCall(at) && keepsKeyOrCache(text)));
    case 'git hooks':
      // `pre-commit install` turns on the checks that the project itself lists, unless the skill has written that list.
      return (
        kind === 'own' &&
        isExample(at.unit) &&
        !isOutsidePath(path) &&
        ![...at.skill.written.keys()].some((name) => hookManagerSettings.test(name))
      );
    case 'start-up jobs':
      return kind === 'delete';
    case 'skills and subagents':
      // A page that says how to install or write a skill leaves that step to the guard.
      return isExample(at.unit) && (kind !== 'content' || text.length < 2 || !isOutsidePath(path));
    default:
      return false;
  }
}

/** Whether a start-up line only sets an API key or the place of a cache, neither of which makes anything run. */
function keepsKeyOrCache(line: string): boolean {
  const name = storesValue.exec(line.replace(homeFolder, '~'))?.[1];
  return name !== undefined && (isSecretVariable(name) || namesCache.test(name));
}
