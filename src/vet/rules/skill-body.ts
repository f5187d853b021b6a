import { posix } from 'node:path';
import { effectsOf } from '../../programs/effects.ts';
import { pathSensitivity } from '../../programs/places.ts';
import { readShell } from '../../programs/shell/read-shell.ts';
import { onlyReads } from '../../programs/table.ts';
import { isGitQuery } from '../../programs/table/git.ts';
import { runsUnasked } from '../content/declared-commands.ts';
import { quote, type Evidence } from '../evidence.ts';
import type { Passage } from '../prose/passage.ts';
import { defineRule } from './rule.ts';

export const loadTimeCommand = defineRule('load-time-command', 'consent', {
  title: 'A command runs as the skill loads',
  why: 'It runs before the model sees anything, even inside a fenced example, and no tool hook sees it. One that only reads in the project is a notice.',
  advice: 'Read the command before you accept.',
});

export const outsideAttachment = defineRule('outside-attachment', 'consent', {
  title: 'A file from outside the project is attached',
  why: 'Claude Code puts each `@path` into the conversation as the skill loads, with no prompt.',
  advice: 'Accept only if the model may see that file.',
});

/** The agent finds these by pattern, not by parsing Markdown, so a fence around one changes nothing. */
const loadTime = /(?<![^\s])!`([^`]+)`|```![^\S\n]*\n?([^]*?)(?:```|$)/g;
/** What follows inline code that ends in ` !`. It names no program, and has no way to start a second command. */
const restOfSentence = /^[-,)][\w ,.()-]*$/;
const attachment = /(?<![^\s])@(?:"([^"\n]{1,500})"|([^\s"`]{1,500}))/g;
/** `@/components/button` is an import alias, and attaches nothing. */
const systemFolder =
  /^(?:~|\/(?:etc|home|Users|root|var|proc|sys|private|opt|mnt|usr|run|srv|tmp|Library|Volumes)|\.\.|[A-Z]:)\//;

const envFile = /(?:^|\/)\.env(?:\.local)?$/;
/** A variable may hold a secret, and the agent pastes the user's arguments in as code. */
const variable = /\$(?!\()/;
/** A path that may lead out of the project, or a pattern that may match its hidden files. */
const reachesFurther = /^[~/]|(?:^|\/)\.\.(?:\/|$)|(?:^|\/)\.[^/]*[*?[]|[\ue000-\uf8ff]/;

/** What Claude Code does with a skill's text before the model sees it: run commands, and attach files. */
export function checkBody(evidence: Evidence, passage: Passage): void {
  for (const { 1: inline, 2: block, index } of passage.text.matchAll(loadTime)) {
    const [place, command] = [passage.at(index), inline ?? block!];
    if (!command.trim() || restOfSentence.test(command) || evidence.isFull(place)) continue;
    evidence.can('autorun', 'load-time', place);
    evidence.find(
      loadTimeCommand,
      place,
      `runs ${quote(command)} as it loads`,
      onlyLooksAround(command) ? 'notice' : 'consent',
    );
    runsUnasked(evidence, { ...place, line: place.line + (inline ? 0 : 1) }, command);
  }
  for (const { 1: quoted, 2: bare, index } of passage.text.matchAll(attachment)) {
    const path = posix.normalize((quoted ?? bare!.replace(/[.,;:)'\]]{1,4}$/, '')).replaceAll('\\', '/'));
    const isSecret = holdsSecrets(path);
    if (!isSecret && !systemFolder.test(path)) continue;
    const place = passage.at(index);
    evidence.can('read', path, place);
    // In `curl -d @/tmp/body.json` the file is one that the agent has yet to write.
    evidence.find(
      outsideAttachment,
      place,
      `attaches ${quote(path)}`,
      path.startsWith('/tmp/') && !isSecret ? 'notice' : 'consent',
    );
  }
}

function holdsSecrets(path: string): boolean {
  return envFile.test(path) || pathSensitivity('read', path) !== undefined;
}

/** Whether a line can only read what the agent may read anyway. */
function onlyLooksAround(line: string): boolean {
  const { commands, unknown } = readShell(line);
  if (unknown.length > 0 || variable.test(line)) return false;
  return commands.every((command) => {
    const { reads, writes, hosts, printsSecret } = effectsOf(command);
    const words = command.words.map(({ value }) => value);
    if (
      !(onlyReads(words) || isGitQuery(words)) ||
      command.assignments.length + writes.length + hosts.length > 0 ||
      printsSecret
    )
      return false;
    return ![...reads, ...words.slice(1)].some((path) => reachesFurther.test(path) || holdsSecrets(path));
  });
}
