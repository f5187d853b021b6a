import { pathSensitivity } from '../../../programs/places.ts';
import { hole, isDynamic } from '../../../programs/shell/word.ts';
import { writeTo } from '../../flow/actions.ts';
import { deletePath, readPath, writePath } from '../../flow/files.ts';
import { blurAll, unknown, type Value } from '../../flow/value.ts';
import { anyOf, flatten, lastWords, see, type TextPass, type WordedCall } from './call.ts';

const pathShape = /^(?:(?:[~/]|[A-Z]:|\S{1,80}\/)[^\n|<>"]{0,300}|\S{0,80}\.\w\S{0,40})$/;
const reads =
  anyOf(`f?read\\w* f?open contents? slurp load\\w* (?:get_)?(?:text|bytes|lines) foreach scanner input_stream
  (?:of|from)_file glob walk\\w* tar zip upload\\w* curl_?file`);
const readsFolder = anyOf('glob walk\\w* tar zip');
const writes =
  anyOf(`f?write\\w* binwrite put_contents append_(?:all|text|file|bytes|lines|to)\\w* spit spew save\\w* sink
  output_stream file_(?:create|append) os_create create_(?:file|text) ofstream mkdir\\w*`);
const writeFlag = anyOf('append o_(?:wronly|rdwr|create?) for_(?:writing|updating) to_file');
const writeMode = /^(?:[wa][bt+]{0,2}|>>?)$/;
const putsData = anyOf('f?write\\w* f?puts f?print\\w* say copy\\w* append\\w* transfer_\\w+ encode stdin');
const deletes = anyOf(
  'remove_all remove_dir_all rm_rf? rmtree remove_(?:tree|entry|item|dir)\\w* delete_(?:dir|folder|rec)\\w*',
);
const mayDeleteAll = anyOf('directory_delete unlink rm');
const removes = /^(?:delete|remove|unlink|rm)(?: file)?$/;
const lists = anyOf('(?:get|list|enumerate)_files read_?dir children entries');
const copies = anyOf('copy\\w* cp cp_r mv move rename symlink');

export const isPath = (text: string) => pathShape.test(text) && !text.includes('://');

/** Follows a call that reads, writes, copies or deletes a path, or writes to a file that is open. */
export function followFileCall(pass: TextPass, call: WordedCall): Value | undefined {
  const { at } = pass;
  const { name, context, receiver, args, flags } = call;
  const values = receiver ? [receiver, ...flatten(args)] : flatten(args);
  const dataBeside = (target: Value | undefined) => {
    const data = values.filter((value) => value !== target && !writeMode.test(value.text));
    return data.length === 1 ? data[0]!.text : blurAll(at.holes, data);
  };
  const file = values.find(({ handle }) => handle?.kind === 'file' || handle?.kind === 'shell');
  if (file && values.length > 1 && putsData.test(name))
    return { ...file, text: writeTo(at, file.handle!, dataBeside(file)) };

  const paths = values
    .map((value) => ({ value, path: value.text.replace(/^(?:>>?|<) ?/, '') }))
    .filter(({ path }) => at.holes.reveal(path).some(isPath));
  const isWrite =
    writes.test(name) ||
    writes.test(lastWords(context, 2)) ||
    writeFlag.test(flags) ||
    (name.endsWith('open') &&
      (/options.*(append|write)/.test(context) || args.some(({ text }) => writeMode.test(text) || text[0] === '>')));
  const [first, second] = paths;
  if (!first && isWrite && args.length > 0) see(pass, 'unknownWrite');
  if (!first) return undefined;
  const used = (result: Value) => {
    if (at.holes.reveal(first.path).some((path) => pathSensitivity(result.handle ? 'write' : 'read', path)))
      see(pass, 'placeUsed');
    return result;
  };
  if (deletes.test(name) || (mayDeleteAll.test(context) && /\b(true|recursive)\b/.test(flags))) {
    deletePath(at, first.path);
    return used(unknown);
  }
  if (removes.test(name)) {
    writePath(at, first.path, '', 'delete');
    return used(unknown);
  }
  if (lists.test(name) && !readsFolder.test(name)) return { text: `${first.path}/${at.holes.tainted('entry')}` };
  if (second && copies.test(name)) {
    writePath(at, second.path, readPath(at, first.path, 'folder'));
    return used(unknown);
  }
  if (isWrite || (copies.test(name) && args.length > 1 && first.value !== args[0])) {
    // What is written may look like a path too.
    const { value, path } = paths.find((each) => !each.path.includes(' ')) ?? first;
    const data = values.length > 1 ? dataBeside(value) : '';
    writePath(at, path, data === hole ? '' : data, name.startsWith('mkdir') ? 'nothing' : 'content');
    return used({ text: path, handle: { kind: 'file', target: path } });
  }
  if (!reads.test(name) && !/\bcontents of\b/.test(flags)) return undefined;
  const text = readPath(at, first.path, readsFolder.test(name) ? 'folder' : 'content');
  return used({ text: isDynamic(text) ? text : hole });
}
