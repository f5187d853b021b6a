/** Something that a skill needs on the machine, and that Skillmoat never installs. */
export interface Prerequisite {
  kind: 'program' | 'python' | 'npm' | 'variable' | 'mcp';
  /** As its package manager, or the agent, knows it. */
  name: string;
  /** The first file of the skill that needs it. */
  file: string;
  /** For a Python package, the name that it is imported by. */
  module?: string;
  /** The skill's file that lists the package, such as `requirements.txt`. */
  manifest?: string;
  /** For an MCP server, the address that the skill gives. */
  url?: string;
}

/** The first of each kind and name. */
export function distinctPrerequisites(all: readonly Prerequisite[]): Prerequisite[] {
  const keyOf = ({ kind, name }: Prerequisite) => `${kind} ${name.toLowerCase().replaceAll('_', '-')}`;
  const seen = new Set<string>();
  return all.filter((each) => !seen.has(keyOf(each)) && seen.add(keyOf(each)));
}
