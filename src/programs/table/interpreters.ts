import { type CodeRun, interpreterRun, powershellRun, shellRun } from '../code-run.ts';
import type { Family, Program } from '../program.ts';
import { hasOption, valuesOf } from '../shell/options.ts';
import { served } from './file-servers.ts';

const nodeValued = '-r --require --import --loader --input-type';
const otherRun = interpreterRun('other', '-e -E', '-I -r -M -l', '-v');
const typeScriptRun = interpreterRun('typescript', '-e --eval -p --print', '', '-v');
const sendsMessage = /application "(Mail|Messages)".*\bsend\b/s;
/** What the Finder deletes goes to the trash. */
const deletesInApp = /application "(?!Finder")[^"]*".*\bdelete\b|\bempty (the )?trash\b/s;
const inPlaceEditor: Program = {
  runs: otherRun,
  valued: '-e -E -I -r -M',
  reach: (options) =>
    hasOption(options, '-i') && hasOption(options, '-e -E')
      ? { reads: options.operands, writes: options.operands, overwrites: options.operands }
      : undefined,
};
const fileOrInput = /[./]|^$/;

/** `bun` and `deno` have subcommands too, so only a word that looks like a file is one. */
export function runtimeRun([first = '', ...rest]: string[]): CodeRun | undefined {
  if (first === 'eval') return typeScriptRun(['-e', rest.filter((arg) => !arg.startsWith('-')).join('\n')]);
  const run = first ? typeScriptRun(first === 'run' ? rest : [first, ...rest]) : undefined;
  return run?.from === 'file' && !fileOrInput.test(run.value) ? undefined : run;
}

export const interpreters: Family = {
  'bash sh dash ksh ash fish csh tcsh': { runs: shellRun, scripts: ['shell', 'sh bash', 'bash sh'] },
  zsh: { runs: shellRun, scripts: ['shell', 'zsh', 'zsh'] },
  'python py pypy': {
    runs: interpreterRun('python', '-c', '-m -W -X', '-V'),
    scripts: ['python', 'py', 'python3 python'],
  },
  'node nodejs': {
    runs: interpreterRun('javascript', '-e --eval -p --print -pe', nodeValued, '-v -c --check --test'),
    scripts: ['javascript', 'js mjs cjs', 'node'],
  },
  'tsx ts-node': { runs: typeScriptRun, scripts: ['typescript', 'ts mts cts', 'node'] },
  'pwsh powershell PowerShell': { runs: powershellRun, scripts: ['powershell', 'ps1', 'pwsh'] },
  ruby: {
    ...inPlaceEditor,
    reach: (options, ...rest) =>
      valuesOf(options, '-e')[0] === 'httpd' ? served(options.operands[0]) : inPlaceEditor.reach!(options, ...rest),
    scripts: ['other', 'rb', 'ruby'],
  },
  perl: { ...inPlaceEditor, scripts: ['other', 'pl', 'perl'] },
  Rscript: { runs: otherRun, scripts: ['other', 'r', 'Rscript'] },
  php: {
    runs: interpreterRun('other', '-r', '-d -t', '-v -l -S'),
    valued: '-S -t',
    reach: (options) => (hasOption(options, '-S') ? served(valuesOf(options, '-t')[0]) : undefined),
    scripts: ['other', 'php', 'php'],
  },
  lua: { runs: otherRun },
  osascript: {
    runs: otherRun,
    reach(_, args, input) {
      const script = [...args, input].join(' ').slice(0, 4096);
      if (sendsMessage.test(script)) return { act: ['send-message'] };
      return deletesInApp.test(script) ? { act: ['delete-data'] } : undefined;
    },
  },
};
