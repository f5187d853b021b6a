import type { CliCommand, CommandGroup } from './command.ts';

export interface CommandEntry {
  name: string;
  job: string;
  summary: string;
  aliases: string[];
}

const jobs: Record<string, Record<string, [summary: string, ...aliases: string[]]>> = {
  'Find and review': {
    find: ['Search the skill directory', 'search', 'f', 's'],
    inspect: ['Show everything about a skill without installing it'],
    scan: ['Scan folders, archives or the skills that your agents load'],
    verify: ['Check who signed skills, and that their files are the signed ones'],
    diff: ['Show what an update would change'],
    use: ['Vet a skill and use it once, without installing it'],
  },
  Install: {
    add: ['Vet, pin and install skills from a source', 'a'],
    install: ['Restore the skills in the lock', 'i', 'experimental_install'],
    list: ['List installed skills and their status', 'ls'],
    check: ['Report local changes and upstream updates, changing nothing'],
    update: ['Review and install upstream changes', 'upgrade'],
    patch: ['Record your edit to a skill as a file to commit'],
    remove: ['Remove installed skills', 'rm', 'r'],
    enable: ['Switch a disabled skill back on'],
    disable: ['Switch a skill off without deleting it'],
    sync: ["Install the skills that the project's npm packages ship", 'experimental_sync'],
    sbom: ['Write a bill of materials as CycloneDX'],
    cache: ['Show or prune the cache'],
    prune: ['Delete old runs and backups'],
    doctor: ['Diagnose what each agent loads, and repair it'],
    completion: ['Print a completion script for bash, zsh or fish'],
  },
  Write: {
    init: ['Start a new skill'],
    validate: ['Check skills against the specification'],
    eval: ['Test whether a skill triggers, and whether it helps'],
    sign: ['Sign skills with your key'],
    pack: ['Build archives and an index for static hosting'],
    publish: ["Submit skills to a registry or your team's directory"],
  },
  Guard: {
    guard: ['Hold active skills to their grants'],
    grant: ["Show or widen a skill's grant"],
    revoke: ['Take back part of a grant'],
    exec: ["Run a skill's script in a sandbox"],
  },
  'Reach agents': {
    bridge: ['Make .agents/skills work in Claude Code'],
    mcp: ['Serve the catalog over MCP'],
    catalog: ['Show which skills an agent loads here'],
  },
  Run: {
    run: ['Run a skill or a task headless in a worktree'],
    runs: ['List, follow and cancel runs'],
    personas: ["List and validate the project's personas"],
  },
  Team: {
    serve: ['Start the team server'],
    admin: ["Manage the server's admins, backups and keys"],
    login: ['Sign in to a team server'],
    logout: ['Sign out of the team server'],
    account: ['Keep your own skills on the team server'],
    provision: ["Put your account skills and your team's sets on this machine"],
    inventory: ['Show what this machine reports to your team'],
    runner: ['Work for a team server on this machine'],
  },
};

export const commandTable: CommandEntry[] = Object.entries(jobs).flatMap(([job, commands]) =>
  Object.entries(commands).map(([name, [summary, ...aliases]]) => ({ name, job, summary, aliases })),
);

/** Each command is a chunk of its own, so only the one that runs is loaded. */
export async function loadCommand(name: string): Promise<CliCommand | CommandGroup> {
  return ((await import(`./commands/${name}.ts`)) as { command: CliCommand | CommandGroup }).command;
}
