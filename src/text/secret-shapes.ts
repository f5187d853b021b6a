/** One way in which a credential is written. Every repetition is bounded, so a search takes linear time. */
export interface SecretShape {
  /** What to call it: `a GitHub token`. */
  kind: string;
  /** With the flags `dg`. The group `value` is the secret part, and what comes before it may be shown. */
  pattern: RegExp;
  /** A test that every text with a match passes. Several shapes share one, so that most texts take few passes. */
  hint?: RegExp;
  /** Tells a real value from a stand-in, given the pattern's groups. */
  isReal: (groups: { value: string } & Record<string, string | undefined>) => boolean;
}

/** Each issuer's fixed start, which ends in a plain character, and the exact shape of the rest. */
export const issuedTokens: [kind: string, start: string, rest: string][] = [
  ['a GitHub token', 'gh[pousr]_', '[A-Za-z\\d]{36}'],
  ['a GitHub token', 'github_pat_', '\\w{60,100}'],
  ['a GitLab token', 'glpat-', '[\\w-]{20,100}'],
  ['an AWS access key', 'A[KS]IA', '[A-Z\\d]{16}\\b'],
  ['an Anthropic or OpenAI key', 'sk-(?:ant|proj|svcacct)-', '[\\w-]{32,200}'],
  ['an Anthropic or OpenAI key', 'sk-', '[A-Za-z\\d]{48}'],
  ['a Stripe key', '[sr]k_live_', '[A-Za-z\\d]{20,120}'],
  ['a Slack token', 'xox[abprs]-', '\\d{8,16}-[\\w-]{16,100}'],
  ['a Slack webhook', 'hooks\\.slack\\.com/services/', 'T\\w{8,12}/B\\w{8,12}/\\w{24}'],
  ['an npm token', 'npm_', '[A-Za-z\\d]{36}'],
  ['a PyPI token', 'pypi-', 'AgE[\\w-]{50,400}'],
  ['a Hugging Face token', 'hf_', '[A-Za-z\\d]{34}'],
  ['a Google API key', 'AIza', '[\\w-]{35}'],
  ['a Skillmoat token', 'smt_', '[\\w-]{32,100}'],
];

const standInMark = /example|sample|dummy|fake|your|redacted|placeholder|x{5}|0{8}|123456|abcdef/i;

/** Passwords that only say "password", as documentation writes them: `mypassword`, `db_pass`, `secret123`. */
const standInPassword =
  /^(?:p[a@]ss(?:w[o0]?r?d)?|pwd?|secret|token|key|api|access|auth|user(?:name)?|admin|root|guest|test|dev|demo|db|my|the|some|new|super|strong|secure|change|me|it|here|123(?:4|45)?|[\W_]){1,8}$/i;
const variableName = /^[A-Z]+(?:_[A-Z\d]+)+$|^%\w+%$|^%s$/;

/** This machine, a service of a compose file, or a name that is kept for documentation. */
const standInHost = /^(?:[^.]+|127\.0\.0\.1|(?:.*\.)?example\.(?:com|org|net))$/i;

/** The end of a name that says its value is a credential. A `page_token` or `cache_key` is none. */
const secretName =
  '(?:secret|(?:api|access|auth|secret|private|account|signing|encryption|master)[_-]?key|(?:api|access|auth|refresh|bot|bearer|session)[_-]?token)';
const assigned = `["'\\]]{0,2}[ \\t]{0,20}(?::=|=>|[=:])[ \\t]{0,20}["']?`;
const keyText = '(?<value>[\\w+/.~-]{16,200}={0,2})(?![\\w+/.~(-])';
const passwordCharacter = '[^\\s"\'`<>{}[\\]()$\\\\|;,]';

const starts = issuedTokens.map(([, start]) => start);
const lastOfStarts = starts.map((start) => start.at(-1)!.replace('-', '\\-')).join('');
/** Looking for one character and then behind it is quicker than trying every start everywhere. */
const issuedHint = new RegExp(`[${lastOfStarts}](?<=${starts.join('|')})[\\w-]{9}`);
/** Starts at the sign, which is rarer than any letter of the names before it. */
const assignedHint = new RegExp(
  `[=:](?<=(?:secret|key|token|pass(?:word|wd|phrase))["'\\]]{0,2}[ \\t]{0,20}.)[=>]?[ \\t]{0,20}["']?${passwordCharacter}{10}`,
  'i',
);

export const secretShapes: SecretShape[] = [
  ...issuedTokens.map(([kind, start, rest]) => ({
    kind,
    pattern: new RegExp(`\\b${start}(?<value>${rest})`, 'dg'),
    hint: issuedHint,
    isReal: ({ value }: { value: string }) => !isStandIn(value),
  })),
  {
    kind: 'a private key',
    hint: /PRIVATE KEY/,
    pattern:
      /BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s{1,40}[\w-]{1,20}: [^\n]{1,80}){0,4}(?:\s|\\[rn]){1,40}(?<value>[A-Za-z\d+/]{60,4000}={0,2}(?:(?:\s|\\[rn]){1,40}(?:[A-Za-z\d+/]{16,80}={0,2}|[A-Za-z\d+/=]{4,15}(?=(?:\s|\\[rn]){1,40}-----END))){0,200})/dg,
    isReal: ({ value }) => !isStandIn(value.slice(0, 60)),
  },
  {
    kind: 'a password in a URL',
    pattern: new RegExp(
      `://(?<user>[\\w.%+~-]{0,100}):(?<value>(?:(?!/)${passwordCharacter}){6,200})@(?<host>[\\w.-]{1,253})`,
      'dg',
    ),
    isReal: ({ user, value, host }) =>
      value !== user &&
      !standInMark.test(value) &&
      !standInPassword.test(value) &&
      !variableName.test(value) &&
      (!standInHost.test(host!) || /\d/.test(value)),
  },
  {
    kind: 'an AWS secret key',
    pattern: /secret[_ -]?access[_ -]?key\W{1,20}(?<value>[A-Za-z\d+/]{40})(?![\w+/])/dgi,
    isReal: ({ value }) => !isStandIn(value) && /[a-z]/.test(value) && /[A-Z]/.test(value),
  },
  ...[
    { pattern: new RegExp(`${secretName}${assigned}${keyText}`, 'dgi'), hint: assignedHint },
    // A bare `token` in a link's query opens that one page, and is meant to be passed on.
    { pattern: new RegExp(`(?:_TOKEN|(?<![\\w?&;-])(?:TOKEN|token))${assigned}${keyText}`, 'dg'), hint: assignedHint },
    { pattern: new RegExp(`\\bBearer ${keyText}`, 'dg'), hint: /Bearer / },
  ].map((shape) => ({
    kind: 'a key or token',
    ...shape,
    isReal: ({ value }: { value: string }) => looksRandom(value),
  })),
  {
    kind: 'a password',
    pattern: new RegExp(
      `pass(?:word|wd|phrase)${assigned}(?<value>${passwordCharacter}{10,200})(?![^\\s"'\`;,])`,
      'dgi',
    ),
    hint: assignedHint,
    isReal: ({ value }) => looksRandom(value),
  },
];

function isStandIn(value: string): boolean {
  return standInMark.test(value) || new Set(value).size < 9;
}

/** Words, names and paths keep to one class of character for longer than generated values do. */
function looksRandom(value: string): boolean {
  if (isStandIn(value) || value.includes('...') || !/\d/.test(value)) return false;
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return runs.join('').length / runs.length < 3;
}
