import { hole } from '../../../programs/shell/word.ts';
import { temporaryFile } from '../../flow/actions.ts';
import { decode, type Encoding } from '../../flow/decode.ts';
import { readVariable, setVariable } from '../../flow/environment.ts';
import { joinPaths, specialFolder } from '../../flow/files.ts';
import { environ } from '../../flow/members.ts';
import { concatenate, format } from '../../flow/operators.ts';
import { blurAll, unknown, type Value } from '../../flow/value.ts';
import { anyOf, flatten, type TextPass, type WordedCall } from './call.ts';
import { followFileCall } from './files.ts';
import { followRequest } from './network.ts';
import { followProcessCall } from './processes.ts';

const home = anyOf('(?:user_)?home_?dir\\w* dir_home user_home user_profile home_folder');
const personalFolder = /^(document|desktop|picture|video) dir$/;
const environment =
  /\b(?:(?:get|lookup|fetch) ?env(?:ironment)?(?: variables?)?|env vars?(?: os)?|environ|(?:info|platform|system) environment)$/;
const setsEnvironment = anyOf('(?:set|put)_?env(?:ironment_variable)? env_set_var');
const temporary = anyOf('te?mp_?(?:file|dir|path|name?)\\w* create_temp\\w* mk[sd]?temp temporary_\\w+');
/** What these give holds nothing of what they are given. */
export const forgettingCall =
  anyOf(`exists?\\w* l?stat len length size count hash\\w* \\w*digest sum\\d* hmac contains has_\\w+ is_\\w+
  (?:starts|ends)_with status\\w*`);
export const printingCall = anyOf(
  'e?print\\w* puts say echo warn\\w* log\\w* info debug error\\w* fatal\\w* die message write_line',
);
const encodings: [Encoding, RegExp][] = [
  [
    'Base64',
    /base ?64.*\b(?:decode(?: string)?|dec)$|decode ?(?:base)? ?64|base64decode|from base64|base64 encoded|standard decode$/,
  ],
  ['hex', /hex decode|decode hex|from hex|hex2bin|unhex|^pack$/],
  ['compression', /gz(?:inflate|decode|uncompress)|inflate$/],
  ['ROT13', /rot13/],
];
const formats = anyOf('s?n?printf format\\w*');
const formatFields = /%()[-\d.]{0,8}[svdq@]|\{(\d?)\}/g;
const concatenates = anyOf('paste0 concat strcat str');
const joinsList = anyOf('join implode');
const joins = anyOf('join\\w* combine resolve path\\w* file');

/** Follows a call by the words of its name. What one that says nothing gives holds whatever it was given. */
export function followCall(pass: TextPass, call: WordedCall): Value {
  const { at } = pass;
  const { name, context, receiver, args, flags } = call;
  const [first, second] = args;
  if (environment.test(context) || receiver?.api === environ) {
    if (!first) return { text: hole, api: environ };
    return { text: first.text === hole && !environment.test(context) ? hole : readVariable(at, first.text) };
  }
  if (second && setsEnvironment.test(context)) setVariable(at, first!.text, second.text);
  if (!receiver && home.test(context)) return { text: '~' };
  const [, personal] = (!receiver && personalFolder.exec(name)) || [];
  if (personal) return { text: specialFolder(`${personal}s`) ?? hole };
  if (name === 'get folder path') return { text: specialFolder(flags) ?? hole };
  if (!receiver && temporary.test(context))
    return /dir|path/.test(name) ? { text: '/tmp' } : temporaryFile(at, { values: [] })!;
  if (forgettingCall.test(name)) return unknown;
  const encoding = first && encodings.find(([, words]) => words.test(context) || words.test(flags))?.[0];
  if (encoding) return { text: decode(at, encoding, (name === 'pack' ? (second ?? first) : first).text) };

  const isOpen = [receiver, first].some((value) => value?.handle);
  if (printingCall.test(name) && !isOpen && !/\bfile\b/.test(flags)) return unknown;
  // A file takes what a connection gives, so it is asked first when both are at hand.
  const order = isOpen || second?.handle ? [followFileCall, followRequest] : [followRequest, followFileCall];
  for (const follow of [followProcessCall, ...order]) {
    const result = follow(pass, call);
    if (result) return result;
  }

  const given = receiver ? [receiver, ...args] : args;
  const parts = flatten(given);
  const texts = parts.map(({ text }) => text);
  if (given.length === 1) return given[0]!;
  const template = formats.test(name) ? texts.findIndex((text) => text.search(formatFields) >= 0) : -1;
  if (template >= 0) return format(at, texts[template]!, formatFields, parts.slice(template + 1));
  if (concatenates.test(name) || name === 'paste') return concatenate(at, texts, name === 'paste' ? ' ' : '');
  const separator = given.length === 2 && given.some(({ items }) => items) && given.find(({ items }) => !items);
  if (separator && joinsList.test(name))
    return concatenate(
      at,
      given.find(({ items }) => items)!.items!.map(({ text }) => text),
      separator.text,
    );
  if (parts.length > 1 && joins.test(context)) return { text: joinPaths(texts) };
  if (receiver && receiver.text.length > 1 && args.every(({ text }) => at.holes.taintsOf(text).length === 0))
    return receiver;
  return {
    text: blurAll(at.holes, given),
    items: receiver?.items ?? (receiver ? undefined : parts),
    handle: parts.find(({ handle }) => handle)?.handle,
  };
}
