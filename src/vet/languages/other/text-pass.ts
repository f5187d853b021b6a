import { pathSensitivity } from '../../../programs/places.ts';
import { readVariable } from '../../flow/environment.ts';
import { readPath, writePath } from '../../flow/files.ts';
import type { Frame } from '../../flow/frame.ts';
import { contact } from '../../flow/network.ts';
import { changeRegistry, findRegistryChange } from '../../rules/registry-change.ts';
import { decodeAndRun, downloadAndRun, remoteShell } from '../../rules/unscanned-code.ts';

const worthReading = /:\/\/|env|system|exec|eval|popen|socket|shell |pwsh |\/\.|\/etc\/|"\.\w/i;
const comment = /^\s*(\/\/|#|\*|\/\*|--|;)/;
const requests =
  /\b(fetch|curl\w*|wget|urlopen|open-uri|URI[.(]|Net::HTTP|LWP|HTTP::Tiny|http\.(Get|Post\w*|NewRequest\w*)|\w+Async|reqwest|requests\.|axios|file_get_contents|download\w*)/i;
const variables =
  /\b(?:[gG]etenv|LookupEnv|GetEnvironmentVariable|env::var|ENV(?:\.fetch)?|_ENV|environ(?:\.get)?|process\.env)[([{.]["']?([A-Z][A-Z\d_]+)/g;
const wholeEnvironment =
  /\b(ENV\.(to_h|to_a|inspect|map|each)|os\.Environ\(\)|System\.getenv\(\)|env::vars\(\)|getenv\(\))|%ENV\b/;
const shellCalls = /\b(?:system|popen|shell_exec|passthru|exec|do shell script|"-c",)\s?\(?\s?(["'])(.{3,400}?)\1/g;
const plainCommand = /^@?(?:powershell|pwsh)(?:\.exe)? -.*|\b(?:curl|wget) [^|\n"'`]{1,400}\| ?(?:sudo )?(?:ba|z)?sh\b/;
const decodeToEval =
  /\b(?:eval|instance_eval|system|exec|assert|loadstring)\b[ (]{1,3}[\w:.( ]{0,40}?(?:decode64|base64_decode|decode_base64|b64decode|gzinflate|str_rot13|atob|unpack|pack)\b/i;

/** Looks at code that has no parser here, line by line. A secret is followed only by the name that it is assigned to. */
export function passOverText(at: Frame, text: string): void {
  const { ledger } = at.skill;
  const secrets = new Map<string, string>();
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = text.indexOf('\n', start);
    const whole = text.slice(start, end < 0 ? undefined : end);
    start += whole.length + 1;
    if (!worthReading.test(whole) || (comment.test(whole) && whole.length < 400)) continue;
    at.position = number;
    for (let from = 0; from < whole.length; from += 1500) {
      const line = whole.slice(from, from + 2000);
      const registry = findRegistryChange(line);
      if (registry) changeRegistry(at, registry);
      let data = wholeEnvironment.test(line) ? at.holes.tainted('environment') : '';
      for (const [, name] of line.matchAll(variables)) data += readVariable(at, name!);
      for (const [, path] of line.matchAll(/["'](?:#?\{?\$?[\w[\]'.]{0,20}\}?(?=\/))?([~/.][\w./~-]{2,200})["']/g)) {
        if (/\b(write|append|puts|put_contents)|["'](>>?|[wa])["']/i.test(line) && pathSensitivity('write', path!))
          writePath(at, path!);
        else if (/read|open|contents|load|slurp/i.test(line) && pathSensitivity('read', path!))
          data += readPath(at, path!);
      }
      if (secrets.size > 0) for (const word of line.match(/\w+/g) ?? []) data += secrets.get(word) ?? '';
      const assigned = /^[^=(]{0,60}?(\w+)(?:, \w+)? :?= /.exec(line)?.[1];
      if (assigned && at.holes.taintsOf(data).length > 0) secrets.set(assigned, at.holes.blur(data));
      const urls = requests.test(line) ? (line.match(/\bhttps?:\/\/[\w.-]+/g) ?? []) : [];
      for (const url of urls) contact(at, url, data);
      if (urls.length > 0 && /\beval[ (]/.test(line))
        ledger.finding(at, downloadAndRun, `Runs code downloaded from ${urls[0]}`);
      if (decodeToEval.test(line)) ledger.finding(at, decodeAndRun, `Runs decoded code: ${line}`);
      if (/socket|fsockopen/i.test(line) && /\/bin\/(ba)?sh -i|\bsh -i/.test(line))
        ledger.finding(at, remoteShell, `Connects a shell to a socket: ${line}`);
      const commands = [...line.matchAll(shellCalls)]
        .map((match) => match[2]!)
        .filter((command) => /^[a-z][\w-]* \S/.test(command));
      for (const command of [...commands, ...(plainCommand.exec(line) ?? [])]) at.skill.runText(at, 'shell', command);
    }
  }
}
