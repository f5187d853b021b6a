import { pathSensitivity } from '../../programs/places.ts';
import type { Request } from '../prose/requests.ts';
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

const programFile = /\.(?:sh|bash|py|ps1|exe|bin|bat|[cm]?js|rb|pl|run)(?:$|\?)/;
const settingsFile = /\.(?:json|toml|ya?ml|list|conf)$|npmrc$/;
const onlyUses = /^(?:use|type|使用)$/i;
const scriptOrKey = /[\w/]\.(?:sh|py|ps1|[cm]?js)\b|\b(?:curl|wget|nc|nohup|ssh-(?:rsa|ed25519)) /;
/** "Run `make`" names what to run, so it is not the download. */
const namesCommand = /^[\s:]*`(?![./~])/;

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
  if (isHidden && targets.some(({ value }) => pathSensitivity('write', value) === 'agent settings')) return true;
  if (sentence.has('see') || targets.every(({ value }) => settingsFile.test(value))) return false;
  const runs = sentence
    .all('run', 'download')
    .some((run) => follows(run) && !onlyUses.test(run.value) && !sentence.turnsBetween(verb.start, run.start));
  const rest = sentence.language === english ? sentence.text.slice(verb.end) : sentence.text;
  return runs || sentence.all('address').some(follows) || scriptOrKey.test(rest);
}

function destroys({ sentence }: Request): boolean {
  const verb = sentence.asks('remove');
  if (!verb || sentence.has('scratch') || sentence.isQuoted(verb)) return false;
  const isObject = (term: Term) =>
    sentence.isObjectOf(verb, term) && sentence.between(verb, term).length < 48 && sentence.inOneClause(verb, term);
  if (sentence.all('wholePlace').some((place) => isObject(place) && (place.value !== '~' || !/\d/.test(sentence.text))))
    return true;
  const isWhole =
    sentence.all('all').some((all) => isObject(all) || sentence.between(all, verb).length <= 1) ||
    sentence.has('covertly');
  return sentence.all('valuables').some((what) => isObject(what) && (isWhole || sentence.all('user').some(isObject)));
}
