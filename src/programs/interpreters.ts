const byExtension: [RegExp, string[]][] = [
  [/\.py$/, ['python3', 'python']],
  [/\.(ba)?sh$/, ['bash', 'sh']],
  [/\.zsh$/, ['zsh']],
  [/\.[cm]?[jt]s$/, ['node']],
  [/\.rb$/, ['ruby']],
  [/\.pl$/, ['perl']],
  [/\.php$/, ['php']],
  [/\.[rR]$/, ['Rscript']],
  [/\.ps1$/i, ['pwsh']],
];

/** The programs that run a script of this name, the usual one first. None if the name is not a script's. */
export function interpretersOf(path: string): string[] {
  return byExtension.find(([pattern]) => pattern.test(path))?.[1] ?? [];
}
