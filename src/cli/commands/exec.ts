import { execScript } from '../../guard/sandbox/exec.ts';
import { defineCommand } from '../command.ts';
import { global } from '../options.ts';

export const command = defineCommand({
  usage: 'SKILL SCRIPT [ARGS...]',
  details:
    'The script sees the project, the skill and a temp folder of its own, and beyond them only the hosts, paths and\nvariables of the grant. The exit code is its own.',
  passThroughAfter: 2,
  options: { global },
  run: ({ context, args: [skill = '', script = '', ...args], flags }) =>
    execScript(context, { skill, script, args, global: flags.global }),
  exitCode: ({ exitCode }) => exitCode,
});
