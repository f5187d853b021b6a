import type { Language } from '../code-unit.ts';
import type { Frontend } from '../flow/frame.ts';

/** `names` are file extensions, fence tags and interpreters. A frontend is loaded when code first needs it. */
export const languages: Record<Language, { names: string; load?: () => Promise<{ default: Frontend }> }> = {
  shell: {
    names: 'sh bash zsh ksh dash ash shell console terminal shell-session shellscript shellsession command bats envrc',
    load: () => import('./shell/frontend.ts'),
  },
  python: { names: 'py pyw python python2 python3 py3 pypy uv', load: () => import('./python/frontend.ts') },
  javascript: { names: 'js mjs cjs jsx javascript node nodejs', load: () => import('./javascript/frontend.ts') },
  typescript: { names: 'ts mts cts tsx typescript deno bun ts-node', load: () => import('./javascript/frontend.ts') },
  powershell: { names: 'ps1 psm1 powershell pwsh ps posh', load: () => import('./powershell/frontend.ts') },
  other: {
    names:
      'rb ruby pl pm perl php lua bat batch cmd vbs fish nu tcl awk r applescript osascript groovy gradle ' +
      'go rs rust java kt kts kotlin scala cs csharp csx swift c cc cpp m ex exs dart makefile mk dockerfile',
  },
};
