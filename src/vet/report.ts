import type { SeenCapability } from '../grant/capability.ts';
import type { Level, Verdict } from '../grant/level.ts';

export interface Finding {
  /** A stable id, such as `unrestricted-shell`. */
  rule: string;
  level: Level;
  /** A path in the skill. A file inside an archive is `outer.zip!/inner.sh`. */
  file: string;
  line: number;
  /** What was seen, on one line, with secrets masked. The rule says why it matters and what to do. */
  message: string;
  /** Set when a waiver lowered the level. */
  waived?: { level: Level; reason: string; by: string };
}

/** How one file was accounted for. */
export interface FileRecord {
  path: string;
  size: number;
  sha256: string;
  executable: boolean;
  /** What its bytes show it to be: `python`, `markdown`, `zip`, `png`. */
  type: string;
  /** `parsed` as code or structure, given a `text` pass, `checked` as media, or `unread`. */
  read: 'parsed' | 'text' | 'checked' | 'unread';
  /** Why it was not read, or not parsed. */
  reason?: string;
  /** For an archive or Office file, what it holds. */
  contents?: FileRecord[];
  /** For code and anything else that can be run, what running it does. */
  script?: ScriptFacts;
}

/** These hold for a script together with the skill's files that it starts or imports. */
export interface ScriptFacts {
  /** False if any of its code got less than a parse, so that `acts` may lack something. */
  parsed: boolean;
  /** Whether it runs a program or code that is chosen, built or fetched at run time. */
  dynamic: boolean;
  /** What it does and reaches: `act:publish:npm publish`, `host:example.com`, `read:~/notes`, `write:/etc/hosts`. */
  acts: string[];
}

/** What a reader says of a file. */
export type FileSummary = Pick<FileRecord, 'type' | 'read' | 'reason' | 'contents'>;

/** What a scan found in one bundle. It depends on nothing else, so it can be cached. */
export interface Report {
  digest: string;
  verdict: Verdict;
  /** One for each kind and value. */
  capabilities: SeenCapability[];
  /** Highest level first. */
  findings: Finding[];
  files: FileRecord[];
  /** `allowed-tools` as declared; absent if the skill declares nothing. */
  allowedTools?: string[];
  /** What the skill rules out itself, such as `disallowed-tools: Write`; absent if nothing. */
  restrictions?: string[];
  /** Entries that `allowed-tools` lacks for the skill's own instructions to work, such as `Bash(git log:*)`. */
  undeclaredTools: string[];
}
