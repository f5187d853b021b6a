/** Makes a table from lists of names, separated by white space, and what each means. `a.{b,c}` is `a.b` and `a.c`. */
export function tableOf<Meaning>(rows: [names: string, Meaning][]): Map<string, Meaning> {
  return new Map(
    rows.flatMap(([names, meaning]) =>
      names
        .split(/\s+/)
        .flatMap(expand)
        .map((name) => [name, meaning]),
    ),
  );
}

function expand(written: string): string[] {
  const [, before, choices, after] = /^(.*?)\{(.*?)\}(.*)$/.exec(written) ?? [];
  return choices ? choices.split(',').flatMap((choice) => expand(before + choice + after)) : [written];
}
