import type { Frame } from '../../flow/frame.ts';
import { VariableScope } from '../../flow/scope.ts';
import { changeRegistry, findRegistryChange } from '../../rules/registry-change.ts';
import { followBody } from './body.ts';
import { namesProgram } from './processes.ts';
import { weighSigns } from './signs.ts';
import { statementsOf } from './statements.ts';

/** Code reaches outside the project only through an address, a hidden or system path, the home, or a way to run things. */
const worthReading =
  /:\/\/|getenv|\benv\b|environ|system ?[("'$]|exec|eval|popen|spawn|process|command|sock|dial|tcp|shell|home|_dir\(|folderpath|path to |\/\.\w|\/etc\/|["']\.\w|["'][~/]["'/]|`/i;
const commentStart = /^\s*(?:\/\/|#|\*|\/\*|--|;)/;
const bareCommand = /^\s*(?:exec |COMMAND |@)?(\w[\w.-]* [^=(].*)/;
const pipedToSource = /\| ?source$/;
const reachesOut = /:\/\/|~\/|\$HOME/;

/**
 * Reads code that has no parser here. It follows values by their names, takes a call for what the words of its name say,
 * and then weighs what the text holds as a whole, in case the way from one part to another was lost. Tells whether there
 * was anything to read.
 */
export function passOverText(at: Frame, text: string): boolean {
  if (!worthReading.test(text)) return false;
  followLines(at, text);
  const pass = { at, signs: {} };
  followBody(pass, new VariableScope(), statementsOf(text));
  at.skill.later(at, () => weighSigns(pass));
  return true;
}

/** A line may switch a registry, or be a shell command with no quotes around it. */
export function followLines(at: Frame, text: string): void {
  for (const [index, whole] of text.split('\n').entries()) {
    if (!reachesOut.test(whole) || commentStart.test(whole)) continue;
    at.position = index + 1;
    const line = whole.slice(0, 2000);
    const registry = findRegistryChange(line);
    if (registry) changeRegistry(at, registry);
    const command = bareCommand.exec(line)?.[1];
    if (command && at.language !== 'shell' && namesProgram(command))
      at.skill.runText(at, 'shell', command.replace(pipedToSource, '| sh'));
  }
}
