const builtins = new Set(
  `. : [ [[ alias bg bind break builtin caller cd command compgen complete continue declare dirs disown echo eval exec exit
  export false fg getopts hash help history jobs let local logout mapfile popd printf pushd pwd read readarray readonly
  return set setopt shift shopt source test time times trap true type typeset ulimit umask unalias unset wait`.split(
    /\s+/,
  ),
);

/** Whether the shell runs a command itself, without starting a program. */
export function isBuiltin(program: string): boolean {
  return builtins.has(program);
}
