import type { Frame } from '../../flow/frame.ts';
import type { VariableScope } from '../../flow/scope.ts';
import type { Value } from '../../flow/value.ts';
import type { CodeToken } from './tokens.ts';

/** One text that is being read, and what has been seen anywhere in it. Each sign keeps the line where it first was. */
export interface TextPass {
  at: Frame;
  scope: VariableScope;
  /** Follows an expression in that scope. */
  follow: (tokens: CodeToken[]) => Value;
  signs: Partial<Record<Sign, { line: number; text: string }>>;
}

/** A place is `named` until a call is seen to use it. What is `unknown` could not be traced to where it came from. */
export type Sign =
  | 'credentialNamed'
  | 'startUpNamed'
  | 'placeUsed'
  | 'host'
  | 'socket'
  | 'shell'
  | 'unknownCode'
  | 'unknownWrite';

/** A call, or a member, in a language whose libraries are known only by the words in their names. */
export interface WordedCall {
  /** `File.ReadAllText` has the name `read all text`, and the context `file read all text`. */
  name: string;
  context: string;
  receiver: Value | undefined;
  args: Value[];
  /** The bare words among its arguments: labels and flags such as `O_APPEND`. */
  flags: string;
}

export function see({ at, signs }: TextPass, sign: Sign, text = ''): void {
  signs[sign] ??= { line: at.position, text };
}

const wordBoundary = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[^A-Za-z\d]+/g;

/** @example wordsOfName('URLSession_get') // 'url session get' */
export const wordsOfName = (name: string) => name.slice(0, 80).replace(wordBoundary, ' ').trim().toLowerCase();

export const lastWords = (words: string, count: number) => words.trim().split(' ').slice(-count).join(' ');

/** Matches a text that holds one of these words. Each may be a pattern, with `_` for a space. */
export const anyOf = (words: string) =>
  new RegExp(`\\b(?:${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})\\b`);

const longestText = 2000;

/** Names are shared so freely here that a text could grow without end. A long one is known only by its taints. */
export const shortened = ({ at }: TextPass, value: Value): Value =>
  value.text.length > longestText ? { text: at.holes.blur(value.text) } : value;

/** The arguments, with the items of lists and records in place of those. */
export const flatten = (values: Value[]): Value[] =>
  values.flatMap((value) => (value.api ? value : (value.items ?? value))).slice(0, 100);
