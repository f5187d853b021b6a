/*
 * What a skill's files point at. Finding it takes only their bytes; `install/needs/` looks it up in the source.
 */

/** How much a skill relies on what it points at: always, on some paths through it, or not at all, as in a "see also". */
export type Weight = 'required' | 'conditional' | 'mention';

export interface PathReference {
  /** Exactly as in the file. */
  written: string;
  /** The start of `written` that stands for a folder, such as `${CLAUDE_PLUGIN_ROOT}/`. */
  prefix: string;
  /** The rest, decoded. */
  path: string;
  /**
   * Where `path` starts: at the `file`'s folder, the `skill`'s, its `plugin`'s, or an agent's folder of `installed`
   * skills. A `bare` path may as well be one of the user's project.
   */
  base: 'file' | 'skill' | 'plugin' | 'installed' | 'bare';
  /** A `link` must lead somewhere. `prose` and `code` may, and an `example` is in a fenced block. */
  form: 'link' | 'prose' | 'example' | 'code';
  /** The agent uses it before a model has read it: it is in the frontmatter, or in a command that runs at load time. */
  isUsedAtLoad: boolean;
  line: number;
  weight: Weight;
  /** Its sentence sends the reader there, and does not merely speak of it. */
  isPointedAt: boolean;
  /** The weight that it has if it leads to a whole skill. */
  skillWeight: Weight;
}

export interface NameReference {
  name: string;
  /** `declared` in the frontmatter, `called` a skill in the text, or written like a `command`, which may be none of a skill. */
  form: 'declared' | 'called' | 'command';
  line: number;
  weight: Weight;
}

export const markdownFile = /\.(md|mdx|markdown)$/i;
export const shellFile = /\.(sh|bash|zsh)$/i;
export const codeFile = /\.(sh|bash|zsh|py|[cm]?[jt]sx?|rb|pl|php|ps1)$/i;

/** Written for people who look at the repository, not for the agent. */
export const repositoryDocument = /(^|\/)(readme|changelog|contributing|licen[cs]e|install(ation)?)([._-][^/]*)?$/i;
