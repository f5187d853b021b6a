import { tellOnce } from './built-in.ts';
import type { Engine, Registration } from './engine.ts';
import type { ActivateRequest, BridgedSkill, BridgeOptions, Listing } from './messages.ts';
import { ask, findProgram } from './program.ts';

export interface Session {
  options: BridgeOptions;
  cwd: string;
  interactive: boolean;
  listing: Promise<Listing>;
  prompts: number;
  /** The skills that the model has been told of, once it has had the list. */
  announced?: Set<string>;
  /** A name that the engine refused has no registration. */
  commands: Map<string, Registration | undefined>;
  /** The last prompt was a bridged command, which the engine takes for an unknown one. */
  rewrote: boolean;
  /** A command that Claude Code has itself cannot be rewritten, so its text is replaced as it loads. */
  replacement?: string;
  /** The model that a skill chose for the rest of a turn, by subagent. The main conversation is `undefined`. */
  models: Map<string | undefined, string>;
  /** The forked skills that wait for their subagents, by the prompt that the model was told to use. */
  forks: Map<string, Pick<ActivateRequest, 'args' | 'by'> & { skill: BridgedSkill; type: string }>;
}

export const noSkills: Listing = { skills: [], builtIn: [], unread: [], text: '', roots: [], stamps: [] };

/** Brings the session's listing up to date. Unless it is `forced`, the program runs only if a stamp has changed. */
export function refresh($: Engine, session: Session, forced = false): Promise<Listing> {
  session.listing = session.listing
    .then((last) => currentListing($, session, forced ? undefined : last))
    .catch((error: unknown) => {
      $.ui.log(`.agents/skills could not be read: ${String(error)}. Run \`skillmoat doctor\`.`);
      return noSkills;
    });
  if (session.interactive && session.options.registerCommands)
    void session.listing.then((listing) => registerCommands($, session, listing));
  return session.listing;
}

/** The skill that a word names. One that the listing lacks may have been added or renamed a moment ago. */
export async function lookUp($: Engine, session: Session, word: string): Promise<BridgedSkill | undefined> {
  const listing = await session.listing;
  const skill = named(listing, word);
  // A name beats an alias, and an unread folder may hold that name.
  return skill && (skill.name === word || listing.unread.length === 0)
    ? skill
    : named(await refresh($, session, true), word);
}

export function named({ skills }: Listing, word: string): BridgedSkill | undefined {
  return skills.find(({ name }) => name === word) ?? skills.find(({ aliases }) => aliases.includes(word));
}

/** The names of its skills and of their folders. */
function namesIn({ skills, unread }: Listing): string[] {
  return [...skills.flatMap(({ name, aliases }) => [name, ...aliases]), ...unread];
}

/** A name that the engine has built in stays the engine's, so the model is not told of that skill. */
export async function textForModel($: Engine, session: Session, listing: Listing): Promise<string> {
  const { text } = listing;
  session.announced = new Set(namesIn(listing));
  const builtIn = new Set(
    (text ? await $.command.list() : []).filter(({ source }) => source === 'builtin').map(({ name }) => name),
  );
  const hidden = [...listing.builtIn];
  const rest = text.replace(/\n- (\S+?)(?=:? |\n|$).*/g, (line, name: string) => {
    if (!builtIn.has(name)) return line;
    hidden.push(name);
    return '';
  });
  if (hidden.length > 0) await tellOnce($, hidden);
  return rest;
}

/** Tells the model of skills that were added since it had the list. */
export async function news($: Engine, session: Session): Promise<string[]> {
  const justListed = session.prompts++ === 0 && !session.interactive;
  const listing = await (justListed ? session.listing : refresh($, session));
  const { announced, options } = session;
  if (!announced || namesIn(listing).every((name) => announced.has(name))) return [];
  const text = await textForModel(
    $,
    session,
    await ask<Listing>($, { type: 'list', options, announced: [...announced] }),
  );
  $.ui.invalidate('prompt.context');
  return text ? [text] : [];
}

/** The terminal refuses a command that is not registered, so a new skill has to be noticed before it is typed. */
export function watch($: Engine, session: Session, roots: string[]): void {
  let lastLook = Date.now();
  const look = async () => {
    const changed = Math.max(...(await Promise.all(roots.map((root) => timeOf($, root)))));
    // A skill's folder appears a moment before its SKILL.md does, so a change is looked at more than once.
    if (changed > Date.now() || changed + 3000 < lastLook) return;
    lastLook = Date.now();
    await refresh($, session);
  };
  $.clock.every(1500, () => void look());
}

async function currentListing($: Engine, session: Session, last: Listing | undefined): Promise<Listing> {
  const { cwd, options } = session;
  const withCommands = session.interactive && options.registerCommands;
  // The key has the day in it, since a new repository root moves the folders without changing any of them.
  const key = JSON.stringify([cwd, options, withCommands, new Date().toDateString()]);
  const { listings } = await findProgram($);
  const file = listings && `${listings}/${slotOf(cwd)}${withCommands ? '-commands' : ''}.json`;
  const known = last === noSkills && file ? await readKept($, file, key) : (last ?? noSkills);
  if (known !== noSkills && (await isCurrent($, known))) return known;

  // A headless start waits for the listing. Unless a skill may take a name over, the rest can be read when one is asked for.
  const brief = last !== undefined && !withCommands && options.preferClaudeSkills;
  const listing = await ask<Listing>($, { type: 'list', options, withCommands, brief });
  // A listing that cannot be kept is worked out again next time.
  if (file) void $.fs.write(file, JSON.stringify({ key, listing })).catch(() => undefined);
  return listing;
}

/** Answers at the first stamp that differs. */
function isCurrent($: Engine, { stamps }: Listing): Promise<boolean> {
  return new Promise((resolve) => {
    const check = async ([path, time]: Listing['stamps'][number]) => (await timeOf($, path)) === time || resolve(false);
    void Promise.all(stamps.map(check)).then(() => resolve(true));
  });
}

function readKept($: Engine, file: string, key: string): Promise<Listing> {
  return $.fs
    .read(file)
    .then((text) => JSON.parse(text) as { key: string; listing: Listing })
    .then(
      (kept) => (kept.key === key ? kept.listing : noSkills),
      () => noSkills,
    );
}

/** Working folders share 251 slots, so the kept listings never pile up. */
function slotOf(cwd: string): number {
  return new TextEncoder().encode(cwd).reduce((slot, byte) => (slot * 31 + byte) % 251, 0);
}

function timeOf($: Engine, path: string): Promise<number> {
  return $.fs.stat(path).then(
    ({ mtimeMs }) => Math.floor(mtimeMs),
    () => 0,
  );
}

async function registerCommands($: Engine, session: Session, { skills }: Listing): Promise<void> {
  const wanted = new Map(skills.flatMap(({ name, command }) => (command ? [[name, { name, ...command }]] : [])));
  for (const [name, registration] of session.commands) {
    if (wanted.has(name)) continue;
    session.commands.delete(name);
    await registration?.dispose();
  }
  const add = async (command: { name: string; description: string }) => {
    const { name } = command;
    session.commands.set(name, undefined);
    // The engine refuses a name that it has already, and one that it cannot spell.
    session.commands.set(name, await $.command.register(command).catch(() => undefined));
  };
  // In batches, so that the terminal keeps answering the keyboard while a thousand are added.
  for (const pending = [...wanted.values()]; pending.length > 0;)
    await Promise.all(
      pending
        .splice(0, 25)
        .filter(({ name }) => !session.commands.has(name))
        .map(add),
    );
}
