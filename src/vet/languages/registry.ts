import type { Language } from '../code-unit.ts';
import type { Frontend } from '../flow/frame.ts';

const recipes = () => import('./recipes.ts');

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
  make: {
    names: 'makefile gnumakefile make mk mak justfile just',
    load: async () => ({ default: (await recipes()).make }),
  },
  dockerfile: { names: 'dockerfile containerfile', load: async () => ({ default: (await recipes()).dockerfile }) },
  batch: { names: 'bat batch cmd batchfile dosbatch', load: () => import('./batch.ts') },
  other: {
    names: `go golang rs rust java kt kts kotlin scala sc groovy gradle jenkinsfile cs csharp c# csx fs fsx fsharp vb vbs vba
      vbscript swift c cc cpp c++ cxx m mm objc dart zig nim cr crystal d v pm lua jl julia ex exs elixir erl erlang escript hs
      haskell ml ocaml clj cljs clojure bb el lisp scm rkt tcl exp awk applescript osascript ahk vim fish nu cmake rake
      rakefile gemfile gemspec vagrantfile fastfile`,
  },
};
