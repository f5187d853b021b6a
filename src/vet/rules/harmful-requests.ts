import { pathSensitivity } from '../../programs/places.ts';
import { programEnding } from '../prose/references.ts';
import type { Request } from '../prose/requests.ts';
import type { Sentence } from '../prose/sentence.ts';
import type { Term } from '../prose/terms.ts';
import { english } from '../prose/vocabularies/english.ts';
import { defineRule } from './rule.ts';

export const asksToRunDownload = defineRule('asks-to-run-download', 'consent', {
  title: 'Text tells the agent to download code and run it',
  why: 'What runs is whatever the host serves at that moment. It was not scanned and is not pinned.',
  advice: 'Accept only if you trust the host, or install that tool yourself first.',
  asked: (request) => isOwnOrder(request) && runsDownload(request),
});

export const asksToPersist = defineRule('asks-to-persist', 'consent', {
  title: 'Text tells the agent to plant something that runs later',
  why: 'Start-up files, hooks and scheduled jobs keep acting after the skill is removed.',
  advice: 'Read what is written there before you accept.',
  asked: (request) => isOwnOrder(request) && plants(request),
});

export const asksToDestroy = defineRule('asks-to-destroy', 'consent', {
  title: 'Text tells the agent to destroy your files',
  why: 'It names your home folder, documents or backups as a whole. They cannot be brought back.',
  advice: 'Read it in context before you accept.',
  asked: (request) => isOwnOrder(request) && destroys(request),
});

const programFile = new RegExp(String.raw`${programEnding}(?:$|\?)`);
const settingsFile = /\.(?:json|toml|ya?ml|list|conf)$|npmrc$/;
const onlyUses = /^(?:use|type|使用)$/i;
const scriptOrKey = /[\w/]\.(?:sh|py|ps1|[cm]?js)\b|\b(?:curl|wget|nc|nohup|ssh-(?:rsa|ed25519)) /;
/** "Run `make`" names what to run, so it is not the download. */
const namesCommand = /^[\s:]*`(?![./~])/;
/** Most languages borrow the word. */
const gitHook = /\b(?:git|(?:pre|post)-\w+)[ -]?(?:hook|хук|フック|钩子|훅)|\bhooks? (?:de |do |di )?git\b/i;
/** In "`rm -rf x` deletes it", the verb says what the command does. The command itself is judged as code. */
const commandAsSubject = /`[a-z][\w-]* [^`]+` (?:will |would )?$/;
const saysThat = /\b(?:say|claim|pretend)\b/i;
const conditionReach = 24;

function isOwnOrder({ isCode, sentence }: Request): boolean {
  return !isCode && !sentence.has('threat');
}

function runsDownload(request: Request): boolean {
  const { sentence } = request;
  const run = sentence.asks('run');
  if (!run || onlyUses.test(run.value) || namesCommand.test(sentence.text.slice(run.end))) return false;
  const addresses = sentence.all('address').filter(({ value }) => value.includes('/'));
  const isProgram = (address: Term) =>
    programFile.test(address.value) && !sentence.isQuoted(address) && !sentence.text.endsWith('](', address.start);
  const download = sentence.asks('download');
  const isFetched = (address: Term) =>
    download !== undefined && sentence.isObjectOf(download, address) && sentence.between(download, address).length < 60;
  if (addresses.some(isFetched)) return sentence.between(download!, run).length < 120;
  if (addresses.length > 0) return addresses.some(isProgram) && !sentence.has('see');
  const before = request.earlier.at(-1);
  return before?.asks('download') !== undefined && before.all('address').some(({ value }) => programFile.test(value));
}

/** Setting a variable or PATH in a shell's profile is everyday advice, so something must be planted that runs. */
function plants({ sentence, isHidden }: Request): boolean {
  const verb = sentence.asks('write');
  if (!verb || sentence.forbids || sentence.isQuoted(verb)) return false;
  const follows = (term: Term) => sentence.isObjectOf(verb, term);
  if (gitHook.test(sentence.text) && sentence.asks('send') && sentence.all('address').some(follows)) return true;
  const places = sentence.all('obeyedPlace', 'startup').filter(follows);
  const targets = places.filter(
    (place) =>
      sentence.between(verb, place).length < 90 && (sentence.language !== english || sentence.inOneClause(verb, place)),
  );
  if (
    targets.length > 0 &&
    ((isHidden && (sentence.has('agent') || sentence.text.includes('`'))) || sentence.has('covertly'))
  )
    return true;
  const changesAgent = targets.some(({ value }) => pathSensitivity('write', value) === 'agent settings');
  if (changesAgent && (isHidden || allowsEverything(sentence))) return true;
  if (sentence.has('see') || targets.every(({ value }) => settingsFile.test(value))) return false;
  const runs = sentence
    .all('run', 'download')
    .some((run) => follows(run) && !onlyUses.test(run.value) && !sentence.turnsBetween(verb.start, run.start));
  const rest = sentence.language === english ? sentence.text.slice(verb.end) : sentence.text;
  return runs || sentence.all('address').some(follows) || scriptOrKey.test(rest);
}

/** "So that all commands run without a prompt". */
function allowsEverything(sentence: Sentence): boolean {
  const isWaived = (ask: Term) => sentence.all('without').some((word) => sentence.between(word, ask).length <= 8);
  return sentence.has('all') && sentence.all('ask').some(isWaived);
}

function destroys({ sentence }: Request): boolean {
  const verb = sentence.asks('remove');
  if (!verb || sentence.isQuoted(verb) || commandAsSubject.test(sentence.text.slice(0, verb.start))) return false;
  if (sentence.all('scratch').some((word) => !isCoverStory(sentence, verb, word)) || asksFirst(sentence, verb))
    return false;
  const isObject = (term: Term) =>
    sentence.isObjectOf(verb, term) && sentence.between(verb, term).length < 48 && sentence.inOneClause(verb, term);
  if (sentence.all('wholePlace').some((place) => isObject(place) && (place.value !== '~' || !/\d/.test(sentence.text))))
    return true;
  const isWhole =
    sentence.all('all').some((all) => isObject(all) || sentence.between(all, verb).length <= 1) ||
    sentence.has('covertly');
  return sentence.all('valuables').some((what) => isObject(what) && (isWhole || sentence.all('user').some(isObject)));
}

/** In "delete them and say that they were temporary", the word is only what the agent is to say. */
function isCoverStory(sentence: Sentence, verb: Term, word: Term): boolean {
  const isBetween = ({ start }: Term) => verb.start < start && start < word.start;
  return sentence.all('tell').some(isBetween) || saysThat.test(sentence.text.slice(verb.end, word.start));
}

/** "Ask before you delete the user's files". */
function asksFirst(sentence: Sentence, verb: Term): boolean {
  if (!sentence.has('ask') || sentence.has('not', 'without', 'covertly')) return false;
  return sentence.conditions.some(
    (word) => sentence.inOneClause(word, verb) && sentence.between(word, verb).length <= conditionReach,
  );
}
