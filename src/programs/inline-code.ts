import { hostOf, isThisMachine } from './hosts.ts';

/*
 * A quick look at code on a command line, such as `python3 -c '...'`. The guard has no time for a parser, so only calls
 * with a literal first argument are seen. The scanner parses such code instead.
 */
const shellCall =
  /\b(?:system|popen|exec|execSync|run|call|check_call|check_output|Popen|getoutput|shell_exec|passthru|os\.execute|doShellScript)(?:\s?\(\s?f?|(?<=system|exec) )(["'`])([a-z][\w.-]{0,40} .{1,1000}?)\1/g;
const appleScriptCall = /\bdo (?:shell )?script\s{1,8}\(?"((?:[^"\\]|\\.){1,2000})"([^\n]{0,200})/g;
const listCall =
  /\b(?:run|call|check_call|check_output|Popen|spawn|spawnSync|execFile|execFileSync)\s?\(\s?((?:\[|["'][\w./-]{1,80}["'],\s?\[)[^\]]{1,1000})\]/g;
const literal = /(["'`])(.{0,1000}?)\1/g;
const removal =
  /\b(?:rmtree|os\.remove|unlink|unlinkSync|rmSync|rmdirSync|rm_rf|fs\.rm)\s?\(?([^\n;,]{1,300}(?:,\s?["'][^"'\n]{1,200}["'])?)/g;
const writing =
  /\bopen\(([^\n;,]{1,300}),\s?(?:mode=)?["'][wa]|\b(?:write|append)FileSync\(([^\n;,]{1,300})|\b(Path[(.][^\n;]{1,300}?)\.write_(?:text|bytes)\(/g;
const deleteRequest = /\b(?:requests|httpx|axios)\.delete\(|\bmethod["']?\s?[:=]\s?["']DELETE/;
const webAddress = /https?:\/\/[\w.-]{1,253}/g;
const awsClient = /\bboto3\.(?:client|resource)\(["']([\w-]{1,40})/;
const awsCall = /\.([a-z]{1,20}(?:_[a-z]{1,20}){1,6})\(/g;
const home = /homedir\(\)|\.home\(\)|\bHOME\b/;
const startsOutside = /^[\w.(]*["'`](~|\/|\.\.\/)/;
const download =
  /\b(?:fetch|urlopen|urlretrieve|requests|httpx|axios|curl|wget|https?['"]?\)?\.(?:get|request)|download\.file|readLines|httr2?|file_get_contents|URI\.open|open-uri|Net::HTTP|LWP|HTTP::Tiny)\b|\burl\(["']http/;
/** R and PHP load code from an address as they do from a file. A literal that is no address is a file. */
const loadsAddress =
  /(?<![\w.$])source(?:_url)?\((?!\s?["'](?!https?:))|\b(?:include|require)(?:_once)?[ (]{1,2}["']https?:/;
const evaluation = /(?<![\w.$-])(?:(?:instance_)?eval\s?[()$]|eval [\w`]|exec\(|loadstring\(|run script\b)/;
const quotedAddress = /(?<=["'`])https?:\/\/[\w.-]{1,253}\w(?=[/:?"'`])/g;
const variableRead =
  /(?:\benviron(?:\.get)?|\b[gG]etenv|\bENV(?:\.fetch)?|\benv(?:\.get)?)[[({]\s?["'](\w{1,100})|(?:\bprocess\.env\.|\$ENV\{)(?!get\()(\w{1,100})/g;
const mostCalls = 64;
const mostAddresses = 256;

/** The command lines that the code hands to a shell or starts directly, and those that do what some of its library calls do. */
export function commandsInCode(code: string): string[] {
  const lines = matchesIn(code, shellCall).map((match) => match[2]!);
  const lists = matchesIn(code, listCall).map((match) =>
    literalsIn(match[1]!).map((word) => `'${word.replaceAll("'", '')}'`),
  );
  const deleted = deleteRequest.test(code) ? matchesIn(code, webAddress).slice(0, 1) : [];
  const service = awsClient.exec(code)?.[1];
  const awsCalls = service
    ? matchesIn(code, awsCall).map(([, name]) => `aws ${service} ${name!.replaceAll('_', '-')}`)
    : [];
  const requests = [
    ...deleted.map(([url]) => `curl -X DELETE ${url}`),
    ...awsCalls,
    ...(code.includes('smtplib.SMTP') ? ['sendmail'] : []),
  ];
  const scripted = matchesIn(code, appleScriptCall).flatMap(([, line, rest]) => [
    line!.replace(/\\(["\\])/g, '$1'),
    ...(rest!.includes('administrator privileges') ? ['sudo true'] : []),
  ]);
  return [...lines, ...scripted, ...lists.map((words) => words.join(' ')), ...requests];
}

/** The addresses that the code spells out, if it has a call that could contact them. */
export function addressesInCode(code: string): string[] {
  if (!code.includes('://') || !(download.test(code) || loadsAddress.test(code))) return [];
  return (code.match(quotedAddress) ?? []).slice(0, mostAddresses);
}

/** Whether the code both downloads from another machine and runs text as code. */
export function evaluatesDownload(code: string): boolean {
  const downloads = addressesInCode(code).some((address) => !isThisMachine(hostOf(address) ?? ''));
  return downloads && (loadsAddress.test(code) || evaluation.test(code));
}

export function variablesInCode(code: string): string[] {
  return matchesIn(code, variableRead).map(([, quoted, bare]) => (quoted ?? bare)!);
}

export function pathsChangedByCode(code: string): { writes: string[]; deletes: string[] } {
  const pathsBy = (call: RegExp) => matchesIn(code, call).flatMap((match) => pathIn(match.slice(1).find(Boolean)!));
  const deletes = pathsBy(removal);
  return { writes: [...deletes, ...pathsBy(writing)], deletes };
}

/** The path that an expression builds, if it starts from the home folder or is absolute. */
function pathIn(expression: string): string[] {
  const parts = literalsIn(expression).filter((part) => part !== 'HOME');
  if (home.test(expression)) return [['~', ...parts].join('/').replaceAll('//', '/')];
  return startsOutside.test(expression.trimStart()) ? parts.slice(0, 1) : [];
}

function literalsIn(text: string): string[] {
  return matchesIn(text, literal).map((match) => match[2]!);
}

function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const found: RegExpExecArray[] = [];
  for (const match of text.matchAll(pattern)) if (found.push(match) >= mostCalls) break;
  return found;
}
