/**
 * What a command does beyond reading, writing and contacting. A command with no act is ordinary.
 * The guard asks about a `consequential` act in the skill's turn, and about the other two while its text is in the conversation.
 */
export type ActClass = 'consequential' | 'irreversible' | 'sensitive';

/** A kind is the value of an `act:` capability. Its `words` follow "This skill" in a review and "which" in a question. */
export const actKinds = {
  'run-package': { class: 'consequential', words: 'downloads and runs a package' },
  install: { class: 'consequential', words: 'installs software outside the project' },
  'run-as-root': { class: 'consequential', words: 'runs commands as root' },
  'run-remote': { class: 'consequential', words: 'runs commands on another machine' },
  'start-agent': { class: 'consequential', words: 'starts an agent with its permission checks off' },
  post: { class: 'consequential', words: 'posts in a repository that it names' },
  publish: { class: 'irreversible', words: 'publishes packages or releases' },
  deploy: { class: 'irreversible', words: 'deploys' },
  share: { class: 'irreversible', words: 'uploads or shares files' },
  'send-message': { class: 'irreversible', words: 'sends mail or messages' },
  'force-push': { class: 'irreversible', words: 'overwrites or deletes remote branches' },
  merge: { class: 'irreversible', words: 'merges or approves pull requests' },
  'change-remote': { class: 'irreversible', words: 'changes data or settings in a remote service' },
  'delete-remote': { class: 'irreversible', words: 'deletes data in a remote service' },
  'change-cloud': { class: 'irreversible', words: 'changes cloud resources' },
  'delete-cloud': { class: 'irreversible', words: 'deletes cloud resources' },
  'delete-data': { class: 'irreversible', words: 'deletes or overwrites data in a database' },
  'change-system': { class: 'irreversible', words: "changes this machine's settings, services or software" },
  erase: { class: 'irreversible', words: 'erases disks, volumes or backups' },
  'read-secrets': { class: 'sensitive', words: 'reads or prints secrets' },
  'change-secrets': { class: 'sensitive', words: 'changes stored secrets' },
  'change-access': { class: 'sensitive', words: 'changes who has access' },
  schedule: { class: 'sensitive', words: 'sets up a job that runs later' },
} as const satisfies Record<string, { class: ActClass; words: string }>;

export type ActKind = keyof typeof actKinds;

/** With these, all depends on the target: a yes to deleting one pod is none to deleting a namespace. */
export function destroys({ kind }: ProgramAct): boolean {
  return /^(delete-\w+|erase|force-push)$/.test(kind);
}

/** Done to a service on this machine, these are part of development. */
export function isRemoteAct({ kind }: ProgramAct): boolean {
  return /^(publish|deploy|share|send-message|(change|delete)-(remote|cloud)|force-push)$/.test(kind);
}

export interface ProgramAct {
  kind: ActKind;
  /** The program and subcommand, as a grant names them: `npm publish`, `aws s3 rm`, `npx cowsay`. */
  command: string;
  /**
   * For `run-package` and `install`: the package, image or repository, without its version; `*` if chosen at run time.
   * Running one that the project itself names is ordinary, which only the caller can tell.
   */
  package?: string;
  /** It rests on a verb on the line, not on knowledge of the program. A scan of the script that runs is better evidence. */
  inferred?: true;
}

/** The narrowest entry of a grant's `acts` that holds an act: `publish:npm publish`. */
export function actEntry({ kind, command }: Pick<ProgramAct, 'kind' | 'command'>): string {
  return `${kind}:${command}`;
}

/** Whether a grant's `acts` hold an act, by its command or by its whole kind. */
export function holdsAct(entries: readonly string[], act: ProgramAct): boolean {
  return entries.includes(act.kind) || entries.includes(actEntry(act));
}

/** @example describeAct('publish:npm publish') // 'publishes packages or releases (npm publish)' */
export function describeAct(entry: string, commands: readonly string[] = []): string {
  const [kind = '', ...rest] = entry.split(':');
  const words = Object.hasOwn(actKinds, kind) ? actKinds[kind as ActKind].words : kind;
  const named = rest.length > 0 ? [rest.join(':')] : commands;
  return named.length > 0 ? `${words} (${named.join(', ')})` : words;
}
