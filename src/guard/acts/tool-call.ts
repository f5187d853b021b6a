import type { ToolCall } from '../../agents/hook-events.ts';
import { readText } from '../../files/read.ts';
import { dynamic } from '../../grant/capability.ts';
import type { Act } from '../../grant/decision/act.ts';
import type { PathUse } from '../../programs/places.ts';
import { isPlainPage } from '../../programs/plain-pages.ts';
import { pathAct, type CallSite } from './call-site.ts';
import { controlByWrite } from './control.ts';
import { locate } from './locate.ts';

const webAddress = /^https?:/i;
const absolutePath = /^([/~]|[a-z]:[\\/])/i;
const writingVerb = /write|edit|create|move|delete|append/i;

/** What a call to any tool but a shell would do. */
export function actsOfTool(site: CallSite, call: ToolCall): Act[] {
  const read = (path: string, use?: PathUse) =>
    pathAct(site, 'read', locate(path, site.cwd, site.places.home), 'tool', use);
  const use: Act = { kind: 'tool', name: call.tool, argument: call.argument };
  switch (call.kind) {
    case 'read':
      return [read(call.path)];
    case 'list':
      return [read(call.path, { namesOnly: true })];
    case 'search':
      return [call.path, ...(call.morePaths ?? [])].map((path) => read(path, { recursive: true }));
    case 'write':
      return call.paths.flatMap((path) => actsOfWrite(site, path, call));
    case 'fetch':
      return [call.url, ...(call.moreUrls ?? [])].map((url) => ({
        kind: 'host',
        host: hostIn(url),
        by: 'tool',
        page: isPlainPage(url),
      }));
    case 'other':
      return [use, ...namedByOtherTool(site, call)];
    default:
      return [use];
  }
}

function actsOfWrite(site: CallSite, path: string, { rewrite, patch, losses }: ToolCall & { kind: 'write' }): Act[] {
  const file = locate(path, site.cwd, site.places.home);
  const change =
    rewrite &&
    (() => {
      const before = readText(file.real) ?? '';
      return { before, after: rewrite(before) };
    });
  return [
    pathAct(site, 'write', file, 'tool', { loss: losses?.get(path) }),
    ...[...new Set([file.real, file.spelled])].flatMap((name) => controlByWrite(site, name, change, patch)),
  ];
}

function hostIn(url: string): string {
  return (URL.canParse(url) && new URL(url).hostname.replace(/\.$/, '')) || dynamic;
}

/** An MCP tool's meaning is not known, but a `path` or `url` argument says what it reaches. */
function namedByOtherTool(site: CallSite, { tool, input, path, url }: ToolCall & { kind: 'other' }): Act[] {
  const acts: Act[] = webAddress.test(url) ? [{ kind: 'host', host: hostIn(url), by: 'program' }] : [];
  if (!absolutePath.test(path)) return acts;
  const file = locate(path, site.cwd, site.places.home);
  const writes = writingVerb.test(tool.split('__').at(-1)!);
  const act = pathAct(site, writes ? 'write' : 'read', file, 'program');
  return [...acts, act, ...(writes ? controlByWrite(site, file.real, undefined, JSON.stringify(input)) : [])];
}
