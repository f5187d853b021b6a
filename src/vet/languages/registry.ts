import type { Language } from '../code-unit.ts';
import type { Frontend } from '../flow/frame.ts';

/** `names` are the extensions and fence tags that `programs/table/` lacks. A frontend loads when code first needs it. */
export const languages: Record<Language, { names: string; load?: () => Promise<{ default: Frontend }> }> = {
  shell: {
    names: 'shell console terminal shell-session shellscript shellsession command bats envrc',
    load: () => import('./shell/frontend.ts'),
  },
  python: { names: 'pyw py3 uv', load: () => import('./python/frontend.ts') },
  javascript: { names: 'jsx javascript', load: () => import('./javascript/frontend.ts') },
  typescript: { names: 'typescript deno bun', load: () => import('./javascript/frontend.ts') },
  powershell: { names: 'psm1 ps posh', load: () => import('./powershell/frontend.ts') },
  other: {
    names:
      'pm lua bat batch cmd vbs fish nu tcl awk applescript osascript groovy gradle ' +
      'go rs rust java kt kts kotlin scala cs csharp csx swift c cc cpp m ex exs dart makefile mk dockerfile',
  },
};
