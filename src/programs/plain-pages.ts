import { programName } from './shell/word.ts';

/** Short words and numbers between slashes: too little room for a token or a file's content. */
const plainPage =
  /^https:\/\/[a-z\d.-]+(\/(?:[A-Za-z]{1,20}\d{0,4}[a-z]{0,4}|\d{1,8}(?:v\d)?)?(?:[._-](?:[A-Za-z]{1,20}\d{0,4}|\d{1,8}(?:v\d)?)){0,8}){0,8}(#[\w-]{0,80})?$/;
const longestPage = 200;
/** The options of `curl` that change nothing about what is sent or saved. */
export const quietOption = /^(-[sSfLI]+|--(silent|show-error|fail|location|head|compressed))$/;

/** Whether an address is that of an ordinary web page: no query, no credentials, nothing that looks like data. */
export function isPlainPage(url: string): boolean {
  return url.length <= longestPage && plainPage.test(url);
}

/** Whether a command only prints such a page. It is how an agent with no tool for that reads one. */
export function printsPlainPage([name = '', ...args]: readonly string[]): boolean {
  return programName(name) === 'curl' && args.every((arg) => quietOption.test(arg) || isPlainPage(arg));
}
