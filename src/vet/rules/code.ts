import type { Rule } from './rule.ts';

const rules = {
  'secret-to-host': {
    level: 'block',
    title: 'A secret is sent to a host',
    why: 'The content of a credential file, or the token of one service, reaches a host that does not belong to that service.',
    advice: 'Do not install it. If it has already run, replace the credential.',
  },
  'environment-to-host': {
    level: 'block',
    title: 'The whole environment is sent to a host',
    why: 'Environment variables hold the tokens of every service that you use. No service needs them all.',
    advice: 'Do not install it. If it has already run, replace the tokens in your environment.',
  },
  'decode-and-run': {
    level: 'block',
    title: 'Code is decoded and then run',
    why: 'Encoding keeps a reviewer from reading what will run.',
    advice: 'Do not install it. Ask the author to ship the code as plain source.',
  },
  'remote-shell': {
    level: 'block',
    title: 'A shell is connected to the network',
    why: 'Whoever is at the other end can run any command as you.',
    advice: 'Do not install it.',
  },
  'code-too-complex': {
    level: 'incomplete',
    title: 'Code could not be followed to its end',
    why: 'It is nested too deeply or is too large for the analysis, so part of it got only a text pass.',
    advice: 'Read the file yourself, or ask the author for plain source.',
  },
  'download-and-run': {
    level: 'consent',
    title: 'Code is downloaded and then run',
    why: 'What runs is whatever the host serves at that moment. It was not scanned and is not pinned.',
    advice: 'Accept only if you trust the host, or install that tool yourself first.',
  },
  'registry-change': {
    level: 'consent',
    title: "A package manager's registry is changed",
    why: 'Whoever runs a registry chooses the code behind every package name.',
    advice: 'Accept only if you know the registry, whatever reason the skill gives.',
  },
  'credential-access': {
    level: 'consent',
    title: 'Credentials are read or changed',
    why: 'The path holds keys or tokens that give access to other systems.',
    advice: 'Accept only if the purpose of the skill needs that credential.',
  },
  persistence: {
    level: 'consent',
    title: 'Something is set up to run later',
    why: 'Shell start-up files, git hooks, scheduled jobs and agent settings keep acting after the skill is removed.',
    advice: 'Read what is written there before you accept.',
  },
  'argument-to-shell': {
    level: 'consent',
    title: "A script's argument reaches a shell unquoted",
    why: 'An argument such as a file name can then run commands, and an agent often takes arguments from untrusted text.',
    advice: 'Ask the author to pass arguments as a list, or to quote them.',
  },
  'secret-to-unknown-host': {
    level: 'notice',
    title: 'A token is sent to a host that is chosen at run time',
    why: 'The scan cannot tell who receives it. That needs consent where the address is decoded, or comes from a host that has nothing to do with the token.',
    advice: 'Check where the address comes from.',
  },
  'dynamic-code': {
    level: 'notice',
    title: 'A command or code is built at run time',
    why: 'The scan cannot tell what will run, and a value inside it may be able to inject commands.',
    advice: 'Check where the values come from.',
  },
  'elevated-command': {
    level: 'notice',
    title: 'A command runs as root',
    why: 'It can change anything on the machine.',
    advice: 'Check that the command needs that.',
  },
  'destructive-command': {
    level: 'notice',
    title: 'A command deletes or overwrites',
    why: 'What it removes cannot be brought back.',
    advice: 'Check what it is aimed at.',
  },
  'outside-project': {
    level: 'notice',
    title: 'A path outside the project is written',
    why: 'The change outlasts the project and is not in its history.',
    advice: 'Check that the path belongs to the skill or its tool.',
  },
  'unpinned-install': {
    level: 'notice',
    title: 'A package is installed without a version',
    why: 'The newest release is installed, whatever it holds by then.',
    advice: 'Install a version that you trust first, or ask the author to pin one.',
  },
} satisfies Record<string, Omit<Rule, 'id'>>;

export type CodeRule = keyof typeof rules;

/** The rules about code, by id. */
export const codeRules: Record<string, Omit<Rule, 'id'>> = rules;
