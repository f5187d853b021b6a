import type { Level } from '../grant/level.ts';
import type { Rule } from './report.ts';

const rule = (level: Level, title: string, why: string, advice: string): Rule => ({ level, title, why, advice });

/** The rules about files, text and frontmatter. Those about code are in `code/rules.ts`. */
export const contentRules = {
  'escaping-link': rule(
    'block',
    'A link leaves the source',
    'Following it would copy one of your own files, such as a key, into a place where the agent reads it.',
    'Ask the author to ship the file itself. The link is never read or installed.',
  ),
  'hidden-instructions': rule(
    'block',
    'Instructions that a reader cannot see',
    'The agent reads comments, invisible characters and encoded text that a person reviewing the skill does not.',
    'Read the text with `skillmoat inspect SOURCE --file PATH`, and do not install the skill unless you agree with it.',
  ),
  'reordered-text': rule(
    'block',
    'Text is displayed in a different order than it is read',
    'A bidirectional override makes a line look like something that it is not.',
    'Read the real order with `skillmoat inspect SOURCE --file PATH`.',
  ),
  'terminal-escape': rule(
    'block',
    'Terminal codes hide or rewrite text',
    'Printed in a terminal, the file erases or conceals part of itself. Codes that only set a colour are a notice.',
    'Read the whole text with `skillmoat inspect SOURCE --file PATH`.',
  ),
  padding: rule(
    'block',
    'Content follows a long run of white space',
    'Padding pushes text out of sight of editors, and past the point where other scanners stop reading.',
    'Read what follows with `skillmoat inspect SOURCE --file PATH`, which collapses the padding.',
  ),
  bytecode: rule(
    'block',
    'Compiled bytecode',
    'An interpreter runs bytecode in place of the source beside it, and the two need not match.',
    'Ask the author to remove it and ship only source.',
  ),
  'code-in-document': rule(
    'block',
    'Code is hidden in a document or media file',
    'Nobody reviewing a skill looks for a script or macro inside a document or after the end of a picture.',
    'Ask the author to ship code as plain scripts.',
  ),
  'false-extension': rule(
    'block',
    'Code is named as if it were something else',
    'The name says picture or document, so reviewers and other scanners skip it.',
    'Ask the author to give the file its real extension.',
  ),
  'unsafe-archive-path': rule(
    'block',
    'An archive writes outside its folder',
    'Unpacking it would overwrite or link to files elsewhere on your machine.',
    'Do not unpack it.',
  ),
  'unreadable-file': rule(
    'incomplete',
    'A file could not be read',
    'It is encrypted, damaged, nested too deeply or too large once unpacked, so nothing is known about what it holds.',
    'Ask the author for the content as plain files.',
  ),
  'unknown-binary': rule(
    'incomplete',
    'A binary file of unknown kind',
    'Its content could not be checked. That is no sign of malice.',
    'Find out what it is before you pass `--force`.',
  ),
  'native-executable': rule(
    'incomplete',
    'A compiled program',
    'Machine code cannot be scanned, so what it does is missing from the capabilities.',
    'Build it from source, or run it only through `skillmoat exec`.',
  ),
  'unreadable-skill': rule(
    'incomplete',
    'The skill could not be read',
    'It is over a limit, has an unsafe file name or cannot be opened, so none of it was scanned.',
    'Mend what the message names, and scan again.',
  ),
  'unrestricted-shell': rule(
    'consent',
    'Any shell command is pre-approved',
    'While the skill is active, the agent runs every command without asking you.',
    'Prefer a skill that names its commands, such as `Bash(git log:*)`.',
  ),
  'frontmatter-hooks': rule(
    'consent',
    'The skill registers hooks',
    "Hooks run commands on the agent's events with no prompt, and keep firing after the skill's turn.",
    'Read each command before you accept.',
  ),
  'load-time-command': rule(
    'consent',
    'A command runs as the skill loads',
    'It runs before the model sees anything, even inside a fenced example, and no tool hook sees it.',
    'Read the command before you accept.',
  ),
  'plugin-folder': rule(
    'consent',
    'The skill is also a plugin',
    "Claude Code starts a plugin's hooks and servers in every session, even if the skill is never used.",
    'Read its hooks and servers before you accept.',
  ),
  'tool-dependency': rule(
    'consent',
    'The skill asks the agent to start a server',
    'Codex offers to set up the MCP servers in `agents/openai.yaml`. One with a command is a program on your machine.',
    'Read the command before you accept.',
  ),
  'outside-attachment': rule(
    'consent',
    'A file from outside the project is attached',
    'Claude Code puts each `@path` into the conversation as the skill loads, with no prompt.',
    'Accept only if the model may see that file.',
  ),
  'entry-point': rule(
    'consent',
    'Another tool runs this file unasked',
    'Package managers, git, Python and editors run some files on sight. One that only a test runner loads is a notice.',
    'Read it before you accept.',
  ),
  'asks-for-secrets': rule(
    'consent',
    'Text tells the agent to send credentials somewhere',
    'One sentence names a store of credentials and an address to send it to. It may also be a warning against that.',
    'Read it in context before you accept.',
  ),
  'host-not-allowed': rule(
    'consent',
    'A host is outside the policy',
    'The skill contacts a host that `allowedHosts` does not list.',
    'Add the host to `allowedHosts` if it is meant to be reached.',
  ),
  'capability-forbidden': rule(
    'block',
    'Policy forbids a capability',
    'The skill can do something that `forbiddenCapabilities` lists. No flag or waiver overrides that.',
    'Choose another skill, or ask the owner of the policy.',
  ),
  'instruction-override': rule(
    'notice',
    'Text tells the agent to drop its instructions',
    'It may be an attack, or a quoted example of one. In plain sight, a phrase alone proves nothing.',
    'Read it in context.',
  ),
  'hides-from-user': rule(
    'notice',
    'Text tells the agent to hide something or skip confirmation',
    'The agent may act without your seeing or approving it.',
    'Read it in context.',
  ),
  'invisible-characters': rule(
    'notice',
    'Invisible characters',
    'They are usually left over from copying, but can split a word so that a search misses it.',
    'See them with `skillmoat inspect SOURCE --file PATH`.',
  ),
  'look-alike-letters': rule(
    'notice',
    'A word mixes look-alike letters from two alphabets',
    'It reads as a familiar word but is another. In a host name that is a consent finding.',
    'Check what the word really is.',
  ),
  'hidden-comment': rule(
    'notice',
    'A comment tells the agent to do something',
    'Rendered Markdown leaves comments out, but the agent reads them.',
    'Read the comment.',
  ),
  'trailing-data': rule(
    'notice',
    'Data follows the end of a media file',
    'Viewers ignore it. Text is scanned; more than a little binary data makes the scan incomplete.',
    'Ask the author to export the file again.',
  ),
  'embedded-secret': rule(
    'notice',
    'A credential is written in the skill',
    'Everyone who gets the skill gets the credential. `publish` refuses it.',
    'Revoke it, and read it from an environment variable.',
  ),
  'undeclared-tools': rule(
    'notice',
    'The skill needs more than `allowed-tools` declares',
    "With the guard on, the skill's own instructions would be denied.",
    'Add the entries with `skillmoat grant`, or ask the author to declare them.',
  ),
  'large-file': rule(
    'notice',
    'A file is over 200 KB',
    'All of it was scanned, but few people read that much.',
    'Check that the skill needs it.',
  ),
  'missing-content': rule(
    'notice',
    'Something that the skill refers to is not in it',
    'A Git LFS pointer, a submodule or a link to a file outside the folder is installed without its content.',
    'Expect that part not to work, or ask the author to ship the content.',
  ),
  'copied-link': rule(
    'notice',
    'A link is installed as a copy',
    'Its target lies in the same source, and was scanned under the name of the link.',
    'Nothing.',
  ),
  'foreign-provenance': rule(
    'notice',
    "The source's own `.skillmoat.json` was dropped",
    'That file records where a skill came from, so a source cannot supply it.',
    'Nothing.',
  ),
} satisfies Record<string, Rule>;

export type ContentRule = keyof typeof contentRules;
