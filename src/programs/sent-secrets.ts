import type { ProgramAct } from './acts.ts';
import { isSurelyCredential, relation } from './credentials.ts';
import { argvOf, feedersOf, isFedSecrets, variablesPrintedBy } from './feeders.ts';
import { isThisMachine } from './hosts.ts';
import type { Effects } from './program.ts';
import type { Command } from './shell/command.ts';
import { baseName, isDynamic } from './shell/word.ts';
import { programNamed } from './table.ts';
import { variablesIn } from './variables-read.ts';

const signInOption = /^(-H|--(header|token|password|api-key))(=|$)/;
const signsInToAddress = /^\w+:\/\/[^/\s]*@/;

/** The act of a command that sends secrets away: a whole file or environment of them, or one credential's variable. */
export function secretsSentBy(command: Command, { acts, hosts, addresses }: Effects): ProgramAct[] {
  const argv = argvOf(command);
  const program = baseName(argv[0] ?? '');
  const posts = postsItsInput(program, acts);
  const remote = hosts.filter((host) => !isThisMachine(host));
  if (!posts && remote.length === 0) return [];

  const words = command.words.filter((_, index) => !posts || !signsIn(argv, index));
  const documents = command.redirects.flatMap(({ kind, word }) => (kind === 'text' ? word : []));
  const credentials = [
    ...variablesIn([...words, ...documents]),
    ...feedersOf(command).flatMap(variablesPrintedBy),
  ].filter(isSurelyCredential);
  // A request may sign in, in any of its parts, to the service whose credential it is.
  const contacted = addresses.length > 0 ? remote.filter((host) => !isDynamic(host)) : [];
  const isMisplaced = (name: string) =>
    posts || (contacted.length > 0 && contacted.every((host) => relation(name, host) === 'foreign'));
  return credentials.some(isMisplaced) || isFedSecrets(command) ? [{ kind: 'share', command: program }] : [];
}

/** Whether what a program is given ends up where others read it. Where it has an act, such as storing a secret, that says more. */
export function postsItsInput(program: string, acts: readonly ProgramAct[]): boolean {
  return !!programNamed(program)?.sendsInput && acts.every(({ kind }) => kind === 'post');
}

/** Whether one of such a program's arguments is there to sign in, and is not posted. */
export function signsIn(argv: readonly string[], index: number): boolean {
  const [before = '', arg = ''] = [argv[index - 1], argv[index]];
  return signInOption.test(arg) || (signInOption.test(before) && !before.includes('=')) || signsInToAddress.test(arg);
}
