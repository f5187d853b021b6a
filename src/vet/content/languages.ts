import type { CodeUnit } from '../code-unit.ts';

type CodeLanguage = CodeUnit['language'];

/** File extensions, fence tags and interpreters. */
const names: Record<CodeLanguage, string> = {
  shell: 'sh bash zsh ksh dash ash shell console terminal shell-session shellscript shellsession command bats envrc',
  python: 'py pyw python python2 python3 py3 pypy uv',
  javascript: 'js mjs cjs jsx javascript node nodejs',
  typescript: 'ts mts cts tsx typescript deno bun ts-node',
  powershell: 'ps1 psm1 powershell pwsh ps posh',
  other:
    'rb ruby pl pm perl php lua bat batch cmd vbs fish nu tcl awk r applescript osascript groovy gradle ' +
    'go rs rust java kt kts kotlin scala cs csharp csx swift c cc cpp m ex exs dart makefile mk dockerfile',
};

const languages = new Map(
  Object.entries(names).flatMap(([language, words]) =>
    words.split(' ').map((word) => [word, language as CodeLanguage] as const),
  ),
);

export function languageNamed(name: string): CodeLanguage | undefined {
  return languages.get(name);
}

/** The language of a file's `#!` line. */
export function shebangLanguage(text: string): CodeLanguage | undefined {
  const program = /^#! ?\/(?:\S*\/)?(?:env +(?:-\S+ +)*)?([a-z-]+)/.exec(text.slice(0, 200))?.[1];
  return program === undefined ? undefined : (languageNamed(program) ?? 'other');
}

/** In lower case. A name without a dot, such as `Makefile`, is its own extension. */
export function extensionOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('.'), path.lastIndexOf('/')) + 1).toLowerCase();
}

/** Whether the name promises a picture, font, recording or document: something that nobody opens to look for code. */
export function promisesMedia(path: string): boolean {
  return /\.(?:png|jpe?g|gif|webp|bmp|ico|tiff?|avif|heic|[ot]tf|woff2?|mp[34]|wav|ogg|mov|webm|pdf|(?:doc|xls|ppt)x?|od[tsp])$/i.test(
    path,
  );
}

/** Whether the name promises prose or data. `hook.sh.txt` is frank about what it holds. */
export function promisesData(path: string): boolean {
  const named = /\.(?:md|txt|json|csv|ya?ml|xml|svg|css|html|log|dat)$|(?:^|\/)(?:LICENSE|README|NOTICE)$/i.exec(path);
  return named !== null && !/\.(?:sh|bash|py|[cm]?[jt]s|ps1|rb|pl)$/.test(path.slice(0, named.index));
}
