import { fromOperands, shellCode } from '../code-run.ts';
import type { Family } from '../program.ts';
import { readOptions, valuesOf } from '../shell/options.ts';

const windowsCommand = /^\/+[ck] (.*)/is;
const builtin = true;
const sudoValued = '-u -g -C -D -h -p -R -T -U --user --group --chdir';
const asRoot = { risks: { root: '...' }, acts: { 'run-as-root': '...' } };

function splitString(args: string[]) {
  const options = readOptions(args, '-u -C -S --split-string', true);
  const [split] = valuesOf(options, '-S --split-string');
  return shellCode(split && [split, ...options.operands].join(' '));
}

const afterOptions = (args: string[]) => readOptions(args, '-n --interval', true).operands;
const commandOption = (args: string[]) => shellCode(valuesOf(readOptions(args, '-c --command'), '-c --command')[0]);

/** The shell's own commands, and programs that only start another. */
export const shell: Family = {
  ': [[ break cd continue echo exit false local popd printf pushd pwd': { builtin, readOnly: true },
  'read return shift true type unset wait': { builtin, readOnly: true },
  '[ test': { builtin, readOnly: true, printsNoContent: true },
  'alias bg bind caller compgen complete dirs disown fg getopts hash help history jobs let logout mapfile': { builtin },
  'readarray readonly setopt shopt times typeset ulimit umask unalias': { builtin },
  set: { builtin, readOnly: true, printsEnvironment: '$ !-*' },
  export: { builtin, readOnly: true, printsEnvironment: '$' },
  declare: { builtin, printsEnvironment: '$ -p|-x' },
  eval: { builtin, runs: (args) => shellCode(args.join(' ')) },
  trap: {
    builtin,
    runs: (args) => (args.length > 1 ? shellCode(afterOptions(args)[0]?.replace(/^-$/, '')) : undefined),
  },
  '. source': { builtin, runs: (args) => (args.length > 0 ? fromOperands('shell', args) : undefined) },
  command: { builtin, wraps: { inert: '-v -V' }, readOnly: ([first]) => first === '-v' || first === '-V' },
  'builtin exec time': { builtin, valued: '-a -f -o --format --output', wraps: {} },
  env: {
    valued: '-u --unset -C --chdir -S --split-string',
    wraps: { inert: '-S --split-string' },
    runs: splitString,
    reach: () => ({}),
    printsEnvironment: '$',
  },
  printenv: {
    reach: () => ({}),
    printsEnvironment: '$',
    acts: { 'read-secrets': '*TOKEN|*SECRET*|*PASSWORD|*API_KEY|*ACCESS_KEY|*PRIVATE_KEY|*SERVICE_ROLE_KEY' },
  },
  'busybox noglob nohup setsid unbuffer': { wraps: {} },
  'chroot taskset': { wraps: { skip: 1 } },
  'caffeinate ionice nice': { valued: '-t -w -c -n --adjustment', wraps: {} },
  'stdbuf strace': { valued: '-i -o -e -p -s', wraps: {} },
  flock: { valued: '-w -E --timeout', wraps: { skip: 1 } },
  'timeout gtimeout': { valued: '-k -s --kill-after --signal', wraps: { skip: 1 } },
  xargs: { valued: '-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs', wraps: {} },
  'xvfb-run': { valued: '-n -s -f -e --server-args', wraps: {} },
  'sudo doas pkexec': { valued: sudoValued, wraps: { inert: '-l -e' }, ...asRoot },
  su: { runs: commandOption, ...asRoot },
  script: { runs: commandOption },
  watch: { runs: (args) => shellCode(afterOptions(args).join(' ')) },
  cmd: { runs: (args) => shellCode(windowsCommand.exec(args.join(' '))?.[1]?.replaceAll('\\', '/')) },
};
