import { deepestNesting, TooComplex } from '../../../programs/syntax-tree.ts';
import type { CodeToken } from './tokens.ts';

export interface CodeStatement {
  line: number;
  indent: number;
  tokens: CodeToken[];
}

const commentLine = /\n[ \t]*(?:(?:\/\/|#(?!\{)|--|;|' |% |rem |\/?\*(?![\w(])(?!.*\*\/.*\w)).*)?/;
/** `//` and `#` are operators in some languages, so what follows them is a comment only if it holds no code. The `[]`
 * of a type says nothing either. */
const skipped = /\[\](?=\w)|[ \t](?:\/\/|#|--) [^\n"`(;$]{0,200}(?=\n|$)/;
const quoted = /"""[^]*?"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'/;
const backQuoted = /`[^`]*`|(?:%x|\bqx)(?:\([^()\n]{0,999}\)|\{[^\n]{0,999}\})/;
const word = /[$@%]?\w+[?!]?(?![=])|[$@%]?\w+/;
const symbol = /\\[^]|[-=|]>|<-|<<|::|\?\.|\. |[!<>=:+.|]=+|\|\||\?\?|\S/;
const nextToken = new RegExp(
  [commentLine, skipped, quoted, backQuoted, word, symbol].map(({ source }) => `(${source})`).join('|'),
  'gi',
);
const hereDocument = /<<[<~-]?(["']?)([A-Z_]{2,20})\1(.{0,200})\n([^]{0,4000}?)\n[ \t]{0,40}\2\b/g;
const mostHereDocuments = 200;
const leavesOpen = /^(?:[,+=&|.\\]|\. |\\\n|\|\||[=|]>|<-|:=)$/;
const goesOn = /^(?:\??\.\w|[-|]>|[+.] )/;
/** A brace after one of these opens a list or record, and any other a block of statements. */
const beforeData = /^(?:[=,:]|:=|=>)$/;
const startsBlock = /^(?:if|else|for|foreach|while|switch|match|guard|func|fn|fun|sub|class|try|using)$/;

/** Splits code in any language into statements of words, strings, symbols and brackets. */
export function statementsOf(written: string): CodeStatement[] {
  const hasFewDocuments = written.split('<<', mostHereDocuments).length < mostHereDocuments;
  const text = `\n${hasFewDocuments ? written.replace(hereDocument, '"""$4\n"""$3\n') : written}`;
  const statements: CodeStatement[] = [];
  let [line, indent] = [0, 0];
  let open: CodeToken[][] = [];
  const add = (token: CodeToken) => {
    if (open.length === 0) statements.push({ line, indent, tokens: (open[0] = []) });
    open.at(-1)!.push(token);
  };
  for (const { 0: all, 1: lineStart, 2: comment, 3: string, 4: command, 5: name, index } of text.matchAll(nextToken)) {
    if (lineStart !== undefined) {
      indent = all.length - all.trimStart().length;
      const last = open[0]?.at(-1);
      const continues = last?.kind === 'symbol' && leavesOpen.test(last.text) && last.text !== '|';
      const next = text.slice(index + all.length, index + all.length + 3);
      if (open.length === 1 && !continues && !goesOn.test(next)) open = [];
    } else if (string) add({ kind: 'string', text: all.startsWith('"""') ? all.slice(3, -3) : all.slice(1, -1) });
    else if (command) add({ kind: 'command', text: all.slice(all[0] === '`' ? 1 : 3, -1) });
    else if (name) add({ kind: 'word', text: all });
    else if (all === '{' && opensBlock(open, text[index - 1], text[index + 1])) {
      add({ kind: 'symbol', text: all });
      open = [];
      indent++;
    } else if ('([{'.includes(all)) {
      const tokens: CodeToken[] = [];
      add({ kind: 'group', text: all, tokens });
      if (open.push(tokens) > deepestNesting) throw new TooComplex();
    } else if (')]}'.includes(all)) {
      if (open.length < 2 && all === '}') indent--;
      open.pop();
    } else if (all === ';' && open.length < 2) open = [];
    else if (!comment) add({ kind: 'symbol', text: all });
    for (let at = all.indexOf('\n'); at >= 0; at = all.indexOf('\n', at + 1)) line++;
  }
  return statements;
}

function opensBlock(open: CodeToken[][], before = '', after = ''): boolean {
  const tokens = open.at(-1) ?? [];
  const last = tokens.at(-1);
  if (!last) return open.length < 2 && after !== ':';
  if (/[\w>\]]/.test(before) || beforeData.test(last.text)) return false;
  const isValue = open.length > 1 || tokens.slice(0, 20).some(({ text }) => beforeData.test(text));
  return last.text === '(' || last.text === '|' || startsBlock.test(tokens[0]!.text) || !isValue;
}
