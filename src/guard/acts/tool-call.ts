import { readText } from '../../files/read.ts';
import { dynamic } from '../../grant/capability.ts';
import type { Act } from '../../grant/decision/act.ts';
import { isRecord } from '../../text/record.ts';
import { credentialsBelow, pathAct, type CallSite } from './call-site.ts';
import { controlByWrite, type Rewrite } from './control.ts';
import { locate } from './locate.ts';

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}

const text = (value: unknown) => (typeof value === 'string' ? value : '');

/** The command line of a call to a shell tool. */
export function commandLineOf({ tool, input }: ToolCall): string | undefined {
  return /^(Bash|Monitor|PowerShell)$/.test(tool) && typeof input.command === 'string' ? input.command : undefined;
}

/** What a call is about, for the log. It never holds a file's content. */
export function subjectOf(call: ToolCall): string {
  const { input } = call;
  if (call.tool === 'apply_patch') return patchedFiles(text(input.command)).join(' ');
  return commandLineOf(call) ?? (pathOf(input) || text(input.url ?? input.skill ?? input.subagent_type));
}

/** What a call to any tool but a shell would do. */
export function actsOfTool(site: CallSite, call: ToolCall): Act[] {
  const { tool, input } = call;
  const at = (path: string) => locate(path, site.cwd, site.places.home);
  const write = (path: string, rewrite?: (real: string) => Rewrite): Act[] => {
    const file = at(path);
    const change = rewrite && (() => rewrite(file.real));
    return [
      pathAct(site, 'write', file, 'tool'),
      ...[...new Set([file.real, file.spelled])].flatMap((name) =>
        controlByWrite(site, name, change, text(input.command)),
      ),
    ];
  };

  switch (tool) {
    case 'Read':
    case 'NotebookRead':
    case 'LS':
    case 'view_image':
      return [pathAct(site, 'read', at(pathOf(input)), 'tool')];
    case 'Glob': {
      const pattern = text(input.pattern);
      const below = /^([/~]|[a-z]:)/i.test(pattern) ? pattern : `${pathOf(input) || '.'}/${pattern}`;
      return [pathAct(site, 'read', at(below), 'tool')];
    }
    case 'Grep': {
      const act = pathAct(site, 'read', at(pathOf(input) || '.'), 'tool');
      return [act, ...credentialsBelow(site, act.path)];
    }
    case 'Write':
    case 'Edit':
    case 'MultiEdit':
      return write(pathOf(input), (path) => rewriteOf(readText(path) ?? '', input));
    case 'NotebookEdit':
      return write(pathOf(input));
    case 'apply_patch': {
      const files = patchedFiles(text(input.command));
      return files.length > 0 ? files.flatMap((file) => write(file)) : [{ kind: 'tool', name: tool, subject: '' }];
    }
    case 'WebFetch':
      return [{ kind: 'host', host: hostIn(text(input.url)), by: 'tool' }];
    default:
      return [{ kind: 'tool', name: tool, subject: subjectOf(call) }, ...namedByOtherTool(site, call)];
  }
}

/** The files that a Codex patch adds, changes, deletes or moves to. */
function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm)].map(([, path]) =>
    path!.trim(),
  );
}

function pathOf(input: ToolCall['input']): string {
  return text(input.file_path ?? input.notebook_path ?? input.path);
}

function hostIn(url: string): string {
  return (URL.canParse(url) && new URL(url).hostname.replace(/\.$/, '')) || dynamic;
}

/** An MCP tool's meaning is not known, but a `path` or `url` argument says what it reaches. */
function namedByOtherTool(site: CallSite, { tool, input }: ToolCall): Act[] {
  const acts: Act[] = /^https?:/i.test(text(input.url))
    ? [{ kind: 'host', host: hostIn(text(input.url)), by: 'program' }]
    : [];
  if (!/^[/~]/.test(pathOf(input))) return acts;
  const file = locate(pathOf(input), site.cwd, site.places.home);
  const writes = /write|edit|create|move|delete|append/i.test(tool.split('__').at(-1)!);
  const act = pathAct(site, writes ? 'write' : 'read', file, 'program');
  return [...acts, act, ...(writes ? controlByWrite(site, file.real, undefined, JSON.stringify(input)) : [])];
}

function rewriteOf(before: string, input: ToolCall['input']): Rewrite {
  if (typeof input.content === 'string') return { before, after: input.content };
  const edits = Array.isArray(input.edits) ? input.edits.filter(isRecord) : [input];
  const after = edits.reduce((current, edit) => {
    const [from, to] = [text(edit.old_string), text(edit.new_string)];
    // Claude Code matches more loosely than this, so a text that is not found may still be replaced.
    if (!from || !current.includes(from)) return current + to;
    return edit.replace_all ? current.replaceAll(from, () => to) : current.replace(from, () => to);
  }, before);
  return { before, after };
}
