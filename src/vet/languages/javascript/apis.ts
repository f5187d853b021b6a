import { hole, isDynamic } from '../../../programs/shell/word.ts';
import * as act from '../../flow/actions.ts';
import { encodingNamed } from '../../flow/decode.ts';
import type { Action, Frame } from '../../flow/frame.ts';
import { replaceHoles } from '../../flow/holes.ts';
import { importModule } from '../../flow/members.ts';
import { runCode, runScript } from '../../flow/run-code.ts';
import { tableOf } from '../../flow/table.ts';
import { either, unknown, type Value } from '../../flow/value.ts';
import { isReference } from '../../rules/quoted-code.ts';
import { checkOrigin, downloadAndRun } from '../../rules/unscanned-code.ts';

/** These tags quote what is put into their template. */
const runsQuoted: Action = (at, args) => {
  const command = replaceHoles(act.textAt(args, 0), (run) => at.holes.without(run, 'argument'));
  return { text: runCode(at, 'shell', command) };
};

/** Node imports nothing from an address. A web page or a reference's example that does is like a `<script src>`. */
const isForBrowser = ({ unit, language }: Frame) =>
  unit.origin === 'fence' &&
  unit.language === language &&
  isReference(unit.file) &&
  !/\b(?:Deno|Bun|require)\b/.test(unit.text);

const requires: Action = (at, args) => {
  const [module = hole] = at.holes.reveal(act.textAt(args, 0));
  if (/^https?:/.test(module)) {
    const download = act.requests()(at, args).text;
    if (!isForBrowser(at)) checkOrigin(at, download);
    else at.skill.ledger.finding(at, downloadAndRun, `A web page loads ${module}`, 'notice');
  } else if ((/^[./]/.test(module) || isDynamic(module)) && !module.endsWith('.json'))
    runScript(at, 'javascript', module);
  return importModule(at, module);
};

export const javascriptActions = tableOf<Action>([
  ['eval vm.{runInThisContext,runInNewContext,runInContext,Script,compileFunction}', act.evaluates],
  [
    'Function',
    (at, { values }) => (values.length > 0 ? { text: runCode(at, 'javascript', values.at(-1)!.text) } : unknown),
  ],
  ['require module.createRequire() process.{mainModule.require,getBuiltinModule} module.require', requires],
  [
    'String Array.from Promise.{resolve,all} Object.freeze util.promisify url.fileURLToPath path.normalize fs.realpath decodeURIComponent',
    act.first,
  ],
  ['Number parseInt parseFloat Boolean Array.isArray fs.{exists,stat,access}', act.forgets],
  ['setTimeout setInterval', (at, args) => void checkOrigin(at, act.textAt(args, 0))],
  ['RegExp', (_, args) => ({ text: act.textAt(args, 0), api: 'RegExp()' })],
  [
    'URL',
    (_, { values: [path = unknown, base] }) => ({
      text: base && !path.text.includes('://') ? `${base.text}/${path.text}` : path.text,
    }),
  ],
  ['console.log process.stdout.write', act.prints],
  ['JSON.stringify', (at, args) => ({ text: at.holes.blur(act.textAt(args, 0)) })],
  ['shell-quote.quote shell-escape', act.quotes],
  ['util.parseArgs commander.program.opts', act.scriptArguments],
  [
    'Promise',
    (at, { values: [executor] }) => {
      const results: Value[] = [];
      executor?.invoke?.({
        values: [{ text: hole, invoke: ({ values }) => (results.push(values[0] ?? unknown), unknown) }],
      });
      return either(at.holes, results);
    },
  ],

  ['path.{join,resolve}', act.joinsPaths],
  ['path.dirname', act.parent],
  ['os.homedir', act.constant('~')],
  ['os.tmpdir', act.constant('/tmp')],
  ['fs.mkdtemp', act.temporaryFile],
  ['fs.{readFile,createReadStream,readJson} Deno.{readTextFile,readFile,readTextFileSync} Bun.file', act.reads],
  ['fs.readdir', act.lists],
  ['fs.open', act.opens],
  [
    'fs.{writeFile,appendFile,createWriteStream,outputFile,writeJson} Deno.{writeTextFile,writeFile} Bun.write',
    act.writes,
  ],
  ['fs.mkdir', act.makesFolder],
  ['fs.unlink', act.removes],
  ['fs.chmod', act.changesMode],
  ['fs.{rm,rmdir,remove}', act.deletes],
  ['fs.{copyFile,cp,copy,rename,symlink}', act.copies],

  ['fetch axios got ky WebSocket ws EventSource navigator.sendBeacon undici.request', act.requests()],
  ['{axios,got,ky}.{get,post,put,patch,delete,head,request}', act.requests()],
  ['http.{get,request} https.{get,request} dns.{lookup,resolve,resolve4,resolveTxt}', act.requests()],
  ['Request', act.preparesRequest],
  ['axios.create', act.client('axios')],
  [
    'XMLHttpRequest().open',
    (at, args) => Object.assign(args.receiver ?? {}, act.requests(1)(at, { values: args.values })),
  ],
  ['net.{connect,createConnection} tls.connect', act.connects],
  ['net.Socket().connect', act.connectsItself],
  ['net.createServer', act.listens],

  ['child_process.exec execSync shelljs.exec execa.{execaCommand,execaCommandSync}', act.runsShell],
  [
    'child_process.{spawn,execFile} spawnSync execFileSync execa execa.{execa,execaSync} cross-spawn Bun.{spawn,spawnSync} Deno.Command',
    act.spawns,
  ],
  ['{zx,Bun,bun,execa}.$', runsQuoted],
  ['child_process.fork', (at, args) => ({ text: runScript(at, 'javascript', act.textAt(args, 0)) })],

  ['atob', act.decodes('Base64')],
  ['String.{fromCharCode,fromCodePoint}', act.fromCodes],
  ['zlib.{gunzip,inflate,inflateRaw,unzip,brotliDecompress}', act.decodes('compression')],
  ['crypto.createDecipheriv().{update,final}', act.decodes('an encoding')],
  [
    'Buffer Buffer.from buffer.Buffer.from',
    (at, args) => {
      const encoding = encodingNamed(args.values[1]?.text);
      return (encoding ? act.decodes(encoding) : args.values[0]?.items ? act.fromCodes : act.first)(at, args);
    },
  ],
]);
