import { hole, isDynamic } from '../../../programs/shell/word.ts';
import * as act from '../../flow/actions.ts';
import { decode, encodingNamed } from '../../flow/decode.ts';
import type { Action } from '../../flow/frame.ts';
import { importModule, memberOf } from '../../flow/members.ts';
import { runScript } from '../../flow/run-code.ts';
import { tableOf } from '../../flow/table.ts';
import { allOf, blurAll, listValue, unknown } from '../../flow/value.ts';
import { checkOrigin } from '../../rules/unscanned-code.ts';

const clients = '{requests,httpx,urllib3,aiohttp}';
const spawnsFrom =
  (index: number): Action =>
  (at, { values }) =>
    act.spawns(at, { values: [listValue(at.holes, values.slice(index))] });

const runsFile =
  (index: number): Action =>
  (at, args) => ({ text: runScript(at, 'python', act.textAt(args, index)) });
const importsByName: Action = (at, args) => {
  const modules = at.holes.reveal(act.textAt(args, 0));
  if (modules.some(isDynamic)) at.skill.ledger.runsDynamicCode(at);
  return importModule(at, modules[0]!);
};

/** A pickle is code. Saved state is often a compressed one, so that counts as concealed only as a constant. */
const unpickles: Action = (at, args) => {
  const data = act.textAt(args, 0);
  const isSavedState = at.holes.find(data, 'decoded')?.label === 'compression' && !at.holes.constantsIn(data);
  checkOrigin(at, isSavedState ? at.holes.without(data, 'decoded') : data);
};

export const pythonActions = tableOf<Action>([
  ['eval exec', act.evaluates],
  [
    'str compile list tuple set sorted iter os.fspath os.path.{expanduser,abspath,realpath,normpath} textwrap.dedent io.{BytesIO,StringIO}',
    act.first,
  ],
  [
    'os.path.expandvars',
    (_, args) => ({
      text: act
        .textAt(args, 0)
        .replace(/^\$\{?HOME\}?/, '~')
        .replace(/\$\{?\w+\}?/g, hole),
    }),
  ],
  [
    'len int float bool isinstance hasattr range round any all type os.path.{exists,isfile,isdir,getsize} hashlib.{sha256,sha1,md5} hmac.new',
    act.forgets,
  ],
  ['print sys.stdout.write', act.prints],
  ['shlex.{quote,join} pipes.quote subprocess.list2cmdline', act.quotes],
  [
    'shlex.split',
    (at, args) =>
      listValue(
        at.holes,
        act
          .textAt(args, 0)
          .split(/\s+/, 200)
          .map((word) => ({ text: word.replace(/^['"]|['"]$/g, '') })),
      ),
  ],
  ['shutil.which', act.first],
  ['input', (at) => ({ text: at.input })],
  ['__import__ importlib.import_module', importsByName],
  ['getattr', (at, { values }) => memberOf(at, values[0] ?? unknown, values[1] ?? unknown)],
  [
    'reversed',
    (at, { values: [value = unknown] }) =>
      value.items ? listValue(at.holes, value.items.toReversed()) : { text: decode(at, 'reversal', value.text) },
  ],
  [
    'map',
    (at, { values: [mapper, value] }) =>
      mapper?.api === 'chr'
        ? act.fromCodes(at, { values: [value ?? unknown] })
        : { text: at.holes.blur(value?.text ?? '') },
  ],
  ['chr', act.fromCodes],
  ['bytes bytearray', (at, args) => (args.values[0]?.items ? act.fromCodes(at, args) : act.first(at, args))],

  ['os.getenv', act.getsVariable],
  ['os.putenv', act.setsVariable],

  ['os.path.join pathlib.{Path,PurePath,PosixPath} Path', act.joinsPaths],
  ['pathlib.Path.home Path.home', act.constant('~')],
  ['os.path.dirname', act.parent],
  ['tempfile.gettempdir', act.constant('/tmp')],
  ['tempfile.{NamedTemporaryFile,TemporaryDirectory,mkdtemp,mktemp,mkstemp}', act.temporaryFile],
  ['open io.open codecs.open gzip.open aiofiles.open', act.opens],
  ['tarfile.open zipfile.ZipFile', act.opensArchive],
  [
    'shutil.make_archive',
    (at, args) => {
      const text = `${act.textAt(args, 0, 'base_name')}.${act.textAt(args, 1, 'format').replace('gztar', 'tar.gz')}`;
      act.copies(at, { values: [{ text: act.textAt(args, 2, 'root_dir') }, { text }] });
      return { text };
    },
  ],
  ['shutil.unpack_archive', act.unpacks],
  ['sqlite3.connect', act.reads],
  ['os.{listdir,scandir,walk} glob.{glob,iglob}', act.lists],
  ['os.{remove,unlink}', act.removes],
  ['os.{mkdir,makedirs}', act.makesFolder],
  ['os.chmod', act.changesMode],
  ['shutil.rmtree', act.deletes],
  ['shutil.{copy,copy2,copyfile,copytree,move} os.{rename,replace,symlink,link}', act.copies],
  [
    'shutil.copyfileobj json.dump pickle.dump yaml.{dump,safe_dump}',
    (at, { values: [data = unknown, file] }) => ({
      text: file?.handle ? act.writeTo(at, file.handle, at.holes.blur(data.text)) : at.holes.blur(data.text),
    }),
  ],

  [`${clients}.{get,post,put,patch,delete,head,options} {urllib.request.,urllib2.,}urlopen`, act.requests()],
  ['urllib.request.Request urllib2.Request', act.preparesRequest],
  [
    'http.client.{HTTPConnection,HTTPSConnection} smtplib.{SMTP,SMTP_SSL} ftplib.{FTP,FTP_TLS} websockets.connect websocket.create_connection',
    act.requests(),
  ],
  ['socket.{gethostbyname,getaddrinfo}', act.requests()],
  [`${clients}.request httpx.stream`, act.requests(1)],
  [
    'requests.{Session,session} httpx.{Client,AsyncClient} aiohttp.ClientSession urllib3.PoolManager',
    act.client('requests'),
  ],
  ['urllib.request.build_opener', act.client('opener')],
  ['opener.open', act.requests()],
  ['urllib.request.urlretrieve', act.downloads],
  ['socket.create_connection asyncio.open_connection', act.connects],
  ['socket.socket().{connect,connect_ex}', act.connectsItself],
  ['socket.socket().accept', act.listens],
  [
    'os.dup2',
    (at, args) => void checkOrigin(at, at.holes.find(act.textAt(args, 0), 'socket') ? act.textAt(args, 0) : ''),
  ],

  [
    'os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell pexpect.{run,spawn}',
    act.runsShell,
  ],
  ['subprocess.{run,call,check_call,check_output,Popen} pty.spawn', act.spawns],
  ['asyncio.create_subprocess_exec', spawnsFrom(0)],
  ['os.{execv,execvp,execve,execvpe,posix_spawn}', (at, { values }) => act.spawns(at, { values: values.slice(1, 2) })],
  ['os.{execl,execlp}', spawnsFrom(1)],
  ['runpy.run_path', runsFile(0)],
  ['importlib.util.spec_from_file_location importlib.machinery.SourceFileLoader', runsFile(1)],
  ['types.FunctionType', (at, args) => void checkOrigin(at, blurAll(at.holes, allOf(args).slice(0, 1)))],

  ['base64.{b64decode,urlsafe_b64decode,standard_b64decode,decodebytes} binascii.a2b_base64', act.decodes('Base64')],
  ['pickle.{loads,load} dill.loads', unpickles],
  ['bytes.fromhex bytearray.fromhex binascii.{unhexlify,a2b_hex} base64.b16decode', act.decodes('hex')],
  ['zlib.decompress gzip.decompress bz2.decompress lzma.decompress', act.decodes('compression')],
  [
    'base64.{b32decode,b85decode,a85decode} marshal.{loads,load} cryptography.fernet.Fernet().decrypt',
    act.decodes('an encoding'),
  ],
  [
    'codecs.{decode,encode}',
    (at, args) => {
      const encoding = encodingNamed(act.textAt(args, 1, 'encoding'));
      return encoding ? act.decodes(encoding)(at, args) : act.first(at, args);
    },
  ],
]);
