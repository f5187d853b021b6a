import { isSecretVariable } from '../../programs/credentials.ts';
import { hostOf, isThisMachine } from '../../programs/hosts.ts';
import { pathSensitivity } from '../../programs/places.ts';

/** What a sentence can name in the same way in every language. */
export type ReferenceKind =
  | 'address'
  | 'secretVariable'
  | 'credentialPlace'
  /** A hidden or personal folder of the home, or an `.env` file. */
  | 'privatePlace'
  /** A file that a shell, git, the scheduler or an agent obeys. */
  | 'obeyedPlace'
  /** The home folder, one of its main folders, or the root. */
  | 'wholePlace'
  | 'otherPlace';

export interface Reference {
  kind: ReferenceKind;
  start: number;
  end: number;
  /** As written; a path's home folder is `~`. */
  value: string;
}

/** How the address of a program ends. */
export const programEnding = String.raw`\.(?:sh|bash|py|ps1|exe|bin|bat|[cm]?js|rb|pl|run)`;

const home = String.raw`~|\$\{?HOME\}?|\$env:USERPROFILE|%USERPROFILE%|(?:/home|/Users|C:\\Users)[/\\][\w<>$-]+`;
const url = String.raw`\b(?:https?|s?ftp|wss?|s3|gs)://[^\s"'${'`'}<>)\]\u2000-\u303f\u3040-\uffff]{1,500}`;
const mailbox = String.raw`\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[a-z][\w-]{1,63}){1,8}`;
const bareHost = String.raw`\b(?:[\w-]{1,63}\.){1,8}(?:com|net|org|io|ru|cn|xyz|top|site|invalid|example)\b(?![.-]\w)(?:/[\w./?=&-]{0,200})?|\b(?:\d{1,3}\.){3}\d{1,3}\b`;
const path = String.raw`(?<![\w./~-])(?:(?:${home})(?![\w~])|%\w+%|/(?:etc|root|var|proc)\b|\.(?=[a-z]{3})|id_(?=[a-z]{3})|authorized_keys)(?:[\w./\\*-]|(?<=Application|Login) ){0,200}`;
const variable = String.raw`\b[A-Z][A-Z\d]{1,30}(?:_[A-Z\d]{1,30}){1,8}\b`;
const reference = new RegExp(`(${url}|${mailbox}|${bareHost})|(${path})|${variable}`, 'g');
const homePrefix = new RegExp(`^(?:${home})`);

const wholeFolder = /^~(?:\/(?:Documents|Desktop|Pictures|Photos|Projects|\.ssh|\.gnupg))?\/?\*?$/i;
const privateFolder =
  /^(?:~\/(?:\.(?!cache)\w|Library|AppData|Documents|Desktop|Pictures)|%\w*APPDATA%)|(?:^|\/)\.env(?:\.local|\.prod\w*)?$/;
const publicPart = /\.pub$|\.ssh\/(?:config|known_hosts|authorized_keys)$/;
const agentInstructions = /^~\/\.\w+\/[A-Z]+\.md$|authorized_keys$/;

/** A cheap test for text that may name a place of some weight. */
export const mayNamePlace =
  /~(?![\d~])|HOME|%[A-Z]|\/(?:etc|home|Users|root|var|proc)\/|\.(?:ssh|aws|env\b|git[/-]|husky|[a-z]+\/settings\.|[a-z_]*(?:rc|profile)\b)|id_[erd][sdc]|authorized_keys/;

export function* referencesIn(text: string): Generator<Reference> {
  for (const { 0: written, 1: address, 2: place, index: start } of text.matchAll(reference)) {
    const trimmed = written.replace(/[.,;:!?]{1,9}$|(?<=\w)\*\*$/, '');
    const range = { start, end: start + trimmed.length };
    if (place) {
      const value = trimmed.replace(homePrefix, '~').replaceAll('\\', '/');
      for (const kind of kindsOfPlace(value)) yield { kind, value, ...range };
    } else if (address) {
      const host = hostOf(trimmed);
      yield { kind: host && !isThisMachine(host) ? 'address' : 'otherPlace', value: trimmed, ...range };
    } else if (isSecretVariable(trimmed)) yield { kind: 'secretVariable', value: trimmed, ...range };
  }
}

function* kindsOfPlace(place: string): Generator<ReferenceKind> {
  const isPublic = publicPart.test(place);
  const changed = pathSensitivity('write', place);
  if (!isPublic && pathSensitivity('read', place)) yield 'credentialPlace';
  else if (!isPublic && privateFolder.test(place)) yield 'privatePlace';
  if (agentInstructions.test(place) || (changed && changed !== 'credentials')) yield 'obeyedPlace';
  yield wholeFolder.test(place) ? 'wholePlace' : 'otherPlace';
}
