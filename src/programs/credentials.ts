/** Credentials that are worth stealing, by variable or path, and the hosts that they are meant for. `.*` is any one ending. */
const services: [credential: RegExp, hosts: string][] = [
  [
    /^(GITHUB|GH)_|\.config\/gh|^gh /,
    'github.com githubusercontent.com githubcopilot.com github.ai ghcr.io ghe.com azure.com',
  ],
  [/^(GITLAB|GL)_/, 'gitlab.com'],
  [/^AWS_|\.aws\b|^aws /, 'amazonaws.com amazon.com aws api.aws'],
  [/^(ANTHROPIC|CLAUDE)_|\.claude/, 'anthropic.com claude.ai claude.com'],
  [/^OPENAI_|\.codex/, 'openai.com chatgpt.com azure.com'],
  [/^(GOOGLE|GEMINI|GCP|GCLOUD)_|gcloud/, 'googleapis.com google.com run.app cloudfunctions.net'],
  [
    /^AZURE_|\.azure|^az /,
    'azure.com azure.net azureml.ms microsoft.com microsoftonline.com windows.net azurewebsites.net azure-api.net visualstudio.com azurecr.io applicationinsights.io loganalytics.io',
  ],
  [/^(NPM|NODE_AUTH)_|\.npmrc/, 'npmjs.* github.com'],
  [/^(PYPI|TWINE)_|\.pypirc/, 'pypi.*'],
  [/^(HF|HUGGING_?FACE)_|huggingface/, 'huggingface.co hf.co hf.space huggingface.cloud'],
  [/^SLACK_/, 'slack.com'],
  [/^STRIPE_/, 'stripe.com'],
  [/^(CLOUDFLARE|CF)_/, 'cloudflare.com'],
  [/^DOCKER(HUB)?_|\.docker/, 'docker.com docker.io'],
  [/^VERCEL_/, 'vercel.com vercel.sh vercel.app'],
  [/^(NVIDIA|NGC)_/, 'nvidia.com nvcr.io'],
  [/^(WECHAT|WEIXIN)_/, 'qq.com'],
  [/^TWILIO_/, 'twilio.com'],
  [/^SENDGRID_/, 'sendgrid.com'],
  [/^(DATADOG|DD)_/, 'datadoghq.* ddog-gov.com'],
  [/^(DIGITALOCEAN|DO)_/, 'digitalocean.com digitaloceanspaces.com'],
  [/^HEROKU_/, 'heroku.com'],
  [/^NETLIFY_/, 'netlify.com'],
  [/^DISCORD_/, 'discord.com discordapp.com'],
  [/^TELEGRAM_/, 'telegram.org'],
  [/^NOTION_/, 'notion.com notion.so'],
];

const secretName = /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|PAT|(API|ACCESS|PRIVATE|SECRET)_?KEY)(_|$)|_KEY$/i;
const settingName = /_(URL|URI|ENDPOINT|FILE|PATH|NAME|LIMIT|COUNT)$|(PUBLIC|CACHE|PROJECT|SORT|ISSUE|SPACE)_KEY$/i;
const generalWords =
  /^(token|secret|password|passwd|credentials?|pat|api|apikey|access|private|key|auth|bearer|client|app|user|id|my|your|admin|service|refresh|session|bot|oauth|jwt|personal|test|webhook)$/;

/** What a machine signs in to on its own network. No service on the internet takes these. */
const infrastructure =
  /^(DB|DATABASE|PG\w*|POSTGRES\w*|MYSQL|MONGO\w*|REDIS|SSH|SUDO|ROOT|GPG|VAULT|KUBE\w*|SMTP|WALLET)_|PASSW|PRIVATE/;
const toolOfPath = /^~\/(?:\.config\/|\.)(?!ssh|config)([a-z\d]{3,})[\w.-]*\//;

const serviceOf = (credential: string) => services.find(([pattern]) => pattern.test(credential));
export const isProviderKey = (credential: string) => serviceOf(credential) !== undefined;
export const isServiceKey = (name: string) => !infrastructure.test(name);
/** @example isSameService('OPENAI_API_KEY', 'OPENAI_BASE_URL') // true */
export const isSameService = (credential: string, setting: string) =>
  serviceOf(credential) === serviceOf(setting) || setting.includes(credential.split('_')[0]!);

export function isSecretVariable(name: string): boolean {
  return secretName.test(name) && !settingName.test(name);
}

/** A ticket has a key and a page has a token, and neither is a secret. */
const mereIdentifier = /(?<!API|ACCESS|PRIVATE|SECRET|ROLE)_KEY$|(PAGE|NEXT|CONTINUATION)_TOKEN$/;

/** Stricter than {@link isSecretVariable}, for where the name is the only evidence. */
export function isSurelyCredential(name: string): boolean {
  return name === name.toUpperCase() && isSecretVariable(name) && !mereIdentifier.test(name);
}

/**
 * Whether a credential belongs at a host. For a service listed here the answer is certain: `own` or `foreign`. Any other
 * is judged by whether its name appears in the host's, which gives `own` or `unrelated`.
 */
export function relation(credential: string, host: string): 'own' | 'foreign' | 'unrelated' {
  const hosts = serviceOf(credential)?.[1];
  const spellings = [`.${host}`, `.${host.replace(/[^.]+$/, '*')}`];
  if (hosts)
    return hosts.split(' ').some((domain) => spellings.some((name) => name.endsWith(`.${domain}`))) ? 'own' : 'foreign';
  const tool = toolOfPath.exec(credential)?.[1]?.replaceAll('-', '');
  if (/[/.]/.test(credential))
    return tool && host.split('.').at(-2)?.replaceAll('-', '').startsWith(tool) ? 'own' : 'foreign';
  const words = credential.toLowerCase().split('_');
  const namesHost = words.some((word) => !generalWords.test(word) && host.replaceAll('-', '').includes(word));
  return namesHost || generalWords.test(words[0]!) ? 'own' : 'unrelated';
}
