/** A `command` stands in back quotes. A `group` is what stands in brackets, and its text is the opening one. */
export interface CodeToken {
  kind: 'word' | 'string' | 'command' | 'symbol' | 'group';
  text: string;
  tokens?: CodeToken[];
}

export const selectsMember = /^(?:\??\.|->|::|\|>)$/;
export const namesEnvironment = /^[$%]?_?ENV$|^environ$/;

export const isSymbol = (token: CodeToken | undefined, pattern: RegExp) =>
  token?.kind === 'symbol' && pattern.test(token.text);
export const withoutSigil = (name: string) => name.replace(/^[$@%]/, '');
export const byCommas = (tokens: CodeToken[]) => splitAt(tokens, (token) => isSymbol(token, /^[,;]$/));

export function splitAt(tokens: CodeToken[], isSeparator: (token: CodeToken) => boolean): CodeToken[][] {
  const parts: CodeToken[][] = [[]];
  for (const token of tokens) {
    if (isSeparator(token)) parts.push([]);
    else parts.at(-1)!.push(token);
  }
  return parts.filter((part) => part.length > 0);
}
