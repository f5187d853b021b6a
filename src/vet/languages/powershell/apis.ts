import * as act from '../../flow/actions.ts';
import { readEnvironment } from '../../flow/environment.ts';
import { readPath, specialFolder } from '../../flow/files.ts';
import type { Action } from '../../flow/frame.ts';
import { tableOf } from '../../flow/table.ts';
import { unknown } from '../../flow/value.ts';

/** The .NET calls that PowerShell scripts make, by the last part of the type's name, in lower case. */
export const dotnetActions = tableOf<Action>([
  ['convert.frombase64string', act.decodes('Base64')],
  ['convert.fromhexstring', act.decodes('hex')],
  ['encoding.{utf8,unicode,ascii,default} {string,array,pscustomobject,ordered,hashtable}.cast', act.first],
  ['encoding.{utf8,unicode,ascii}.{getstring,getbytes}', act.first],
  ['char.cast', act.fromCodes],
  ['int.cast bool.cast string.{isnullorempty,isnullorwhitespace}', act.forgets],
  ['scriptblock.create $executioncontext.invokecommand.invokescript', act.evaluates],
  ['environment.getenvironmentvariable', (at, { values }) => act.getsVariable(at, { values: values.slice(0, 1) })],
  ['environment.getenvironmentvariables', (at) => ({ text: readEnvironment(at) })],
  ['environment.setenvironmentvariable', act.setsVariable],
  [
    'environment.getfolderpath',
    (_, { values: [name] }) => ({ text: specialFolder(name?.api ?? name?.text ?? '') ?? unknown.text }),
  ],
  ['path.combine', act.joinsPaths],
  ['path.gettemppath', act.constant('/tmp')],
  ['path.gettempfilename', act.temporaryFile],
  ['file.{readalltext,readallbytes,readalllines}', act.reads],
  ['file.{writealltext,writeallbytes,writealllines,appendalltext}', act.writes],
  [
    'webclient.new().{downloadstring,downloaddata,openread,uploadstring,uploaddata,uploadvalues} webrequest.create',
    act.requests(),
  ],
  ['httpclient.new().{getasync,getstringasync,postasync,putasync}', act.requests()],
  ['webclient.new().downloadfile', act.downloads],
  [
    'webclient.new().uploadfile',
    (at, args) =>
      act.requests()(at, {
        values: [args.values[0] ?? unknown, { text: readPath(at, args.values.at(-1)?.text ?? '') }],
      }),
  ],
  ['tcpclient.new', (at, { values }) => act.connects(at, { values: values.slice(0, 1) })],
]);
