/** A `command` stands in back quotes. A `group` is what stands in brackets, and its text is the opening one. */
export interface Token {
  kind: 'word' | 'string' | 'command' | 'symbol' | 'group';
  text: string;
  tokens?: Token[];
}

export const selectsMember = /^(?:\??\.|->|::|\|>)$/;
export const environmentName = /^[$%]?_?ENV$|^environ$/;

export const isSymbol = (token: Token | undefined, pattern: RegExp) =>
  token?.kind === 'symbol' && pattern.test(token.text);
export const withoutSigil = (name: string) => name.replace(/^[$@%]/, '');
export const byCommas = (tokens: Token[]) => splitAt(tokens, (token) => isSymbol(token, /^[,;]$/));

export function splitAt(tokens: Token[], isSeparator: (token: Token) => boolean): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (isSeparator(token)) parts.push([]);
    else parts.at(-1)!.push(token);
  }
  return parts.filter((part) => part.length > 0);
}
