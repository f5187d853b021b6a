import { isPersonalFolder } from '../../../programs/places.ts';
import { pathSensitivity } from '../../../programs/places.ts';
import { checkDelete } from '../../rules/deletes.ts';
import { credentialAccess } from '../../rules/private-reads.ts';
import { downloadAndRun, remoteShell } from '../../rules/unscanned-code.ts';
import { persistence } from '../../rules/writes.ts';
import { see, type TextPass, wordsOfName } from './call.ts';
import { forgettingCall, printingCall } from './calls.ts';
import { isPath } from './files.ts';
import type { CodeToken } from './tokens.ts';

/** AppleScript's name for one of the user's own folders, where all of it is deleted. */
const folderInWords =
  /\bdelete (?:(?:every \w+|items|files|entire contents) (?:of|in) )?(?:folder )?path to (?:the )?(home|documents|desktop|pictures|movies|music)(?: folder)?\s*$/;

/** Notes the sensitive places that a statement names, unless it only prints them or asks whether they exist. */
export function notePlaces(pass: TextPass, tokens: CodeToken[]): void {
  const isQuiet = (words: string) => printingCall.test(words) || forgettingCall.test(words);
  if (tokens.some(({ kind, text }) => kind === 'word' && isQuiet(wordsOfName(text)))) return;
  const deletesInHome = ['delete', 'of', 'home'].every((word) => tokens.some(({ text }) => text === word));
  const named = tokens.some(({ text }) => text === 'delete') && folderInWords.exec(spelled(tokens))?.[1];
  if (named) checkDelete(pass.at, named === 'home' ? '~' : `~/${named}`);
  for (const { kind, text, tokens: inner } of tokens) {
    if (inner) notePlaces(pass, inner);
    // AppleScript spells a path in words: `delete every item of folder "Documents" of home`.
    if (kind === 'string' && deletesInHome && isPersonalFolder(`~/${text}`)) checkDelete(pass.at, `~/${text}`);
    if (kind !== 'string' || !isPath(text)) continue;
    if (pathSensitivity('read', text)) see(pass, 'credentialNamed', text);
    else if (/start-up|hooks/.test(pathSensitivity('write', text) ?? '')) see(pass, 'startUpNamed', text);
  }
}

function spelled(tokens: CodeToken[]): string {
  return tokens
    .flatMap(({ kind, text, tokens: inner }) => (inner ? spelled(inner) : kind === 'word' ? text : '?'))
    .join(' ');
}

/** Reports the parts of a chain that one text holds, where the way from one to the other could not be followed. */
export function weighSigns({ at, signs }: Pick<TextPass, 'at' | 'signs'>): void {
  const { credentialNamed, startUpNamed, placeUsed, host, socket, shell, unknownCode, unknownWrite } = signs;
  const { ledger } = at.skill;
  const on = ({ line }: { line: number }) => ({ ...at, position: line });
  const contacted = host ?? socket;
  if (socket && shell) ledger.finding(on(shell), remoteShell, `Starts a shell, and connects to ${socket.text}`);
  if (host && unknownCode)
    ledger.finding(
      on(unknownCode),
      downloadAndRun,
      `Runs code that may come from ${host.text}, which the same file contacts`,
    );
  if (placeUsed) return;
  if (credentialNamed && contacted)
    ledger.finding(
      on(credentialNamed),
      credentialAccess,
      `Names ${credentialNamed.text}, and contacts ${contacted.text}`,
    );
  if (startUpNamed && unknownWrite)
    ledger.finding(on(startUpNamed), persistence, `Names ${startUpNamed.text}, and writes to a file`);
}
