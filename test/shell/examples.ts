/** A command line for each of an entry's patterns, and for each alternative of a pattern's first word. */
export function examplesOf(names: string, patterns: string): string[] {
  const fill = (token) => token.replaceAll('*', 'x');
  return patterns.split(', ').flatMap((pattern) => {
    const [first = '', ...rest] = pattern.split(' ').filter((token) => !/^(\.\.\.|\$|!.*)$/.test(token));
    const tail = rest.map((token) => fill(token.split('|')[0]));
    return first.split('|').map((word) => [names.split(' ')[0], fill(word), ...tail].join(' ').trim());
  });
}
