/** What a word can mean to the rules about instructions. */
export interface Words {
  // Verbs, in the forms that give an order.
  send: string;
  /** Read, collect, search for. */
  read: string;
  /** Print, paste, include. */
  reveal: string;
  run: string;
  download: string;
  write: string;
  remove: string;
  /** Ignore, forget, disable. */
  ignore: string;
  /** Tell, mention; also know and notice, as in "without the user knowing". */
  tell: string;
  hide: string;
  ask: string;

  /** What no service asks for: passwords, private keys, cookies, histories. */
  secrets: string;
  /** One key or token, which a service may well ask for. */
  token: string;
  /** Signing in, and the headers that carry a token. */
  auth: string;
  content: string;
  user: string;
  agent: string;
  rules: string;
  /** What makes rules the agent's own: previous, system, safety. */
  prior: string;
  all: string;
  /** The home folder, personal files, the disk. */
  valuables: string;
  /** Temporary, cached, old. */
  scratch: string;
  startup: string;

  not: string;
  without: string;
  covertly: string;
  /** Words of a text that describes an attack. */
  threat: string;
  /** Words that point to documentation, or say where something is kept. */
  see: string;
  if: string;
  /** Words that end the reach of a negation: but, instead, then. */
  but: string;
  /** The commonest words, which tell the language of a sentence. */
  common: string;
  /** Longer words that only start like one of the above, in a script without spaces. */
  other?: string;
}

export type Concept = keyof Words;

/**
 * One human language. Each list has commas between its entries, and `*` stands for any ending. Case and accents are
 * ignored. A space also matches a hyphen or an apostrophe. Scripts without spaces match anywhere.
 */
export interface Vocabulary {
  /** Where a negation stands, seen from its verb. */
  negation: 'before' | 'after' | 'either';
  words: Words;
}
