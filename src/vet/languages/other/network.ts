import { hole } from '../../../programs/shell/word.ts';
import { writePath } from '../../flow/files.ts';
import { contact } from '../../flow/network.ts';
import { blurAll, type Value } from '../../flow/value.ts';
import { anyOf, flatten, see, type TextPass, type WordedCall } from './call.ts';
import { isPath } from './files.ts';

const url = /^(?:https?|wss?|ftp):\/\/\S/;
const hostName = /^(?:(?:tcp|udp|ssl):\/\/)?[^\s/]{1,200}\.(?:[a-z]{2,}|\d+)(?::\S{1,5})?$/;
const client = anyOf(`https?\\w* curl\\w* \\w*request reqwest ureq lwp ua rest_client web_client faraday req fetch
  download\\w* upload\\w* post url_session smtp ftp`);
const rawSocket = anyOf('\\w*socket\\w* fsockopen dial tcp\\w* udp\\w* inet\\w* sockaddr');
const reachesHost = anyOf('https?\\w* smtp ftp connect resolv\\w* lookup_\\w+ gethostbyname getaddrinfo');
/** These fetch what they are given first, if that is an address. */
const opens = anyOf('get put patch open\\w* read\\w* load contents? text bytes slurp source copy getstore mirror');
const sends =
  anyOf(`post put patch get send\\w* write\\w* puts f?print\\w* request upload\\w* set\\w* add header\\w* body
  form\\w* json query \\w*auth do perform exec\\w* call task copy encode`);
const httpMethod = /^(?:GET|POST|PUT)$/;
const method = anyOf('post put get request');
const saves = anyOf('download\\w* getstore mirror copy');

/** Follows a call that is given an address, or a connection that an earlier call made. */
export function followRequest(pass: TextPass, { name, context, receiver, args, flags }: WordedCall): Value | undefined {
  const { at } = pass;
  const values = flatten(receiver ? [receiver, ...args] : args);
  const fitting = (shape: RegExp) => values.find(({ text }) => at.holes.reveal(text).some((each) => shape.test(each)));
  const located = fitting(url);
  const isFirst = located && (located === values[0] || located === args[0]);
  const isRaw = rawSocket.test(context);
  const address =
    located &&
    (client.test(context) || httpMethod.test(args[0]?.text ?? '') || (isFirst && opens.test(`${name} ${flags}`)))
      ? located
      : isRaw || reachesHost.test(context)
        ? fitting(hostName)
        : undefined;
  const earlier = values.find(({ handle }) => handle?.kind === 'host' || handle?.kind === 'socket')?.handle;
  const data = blurAll(
    at.holes,
    values.filter((value) => value !== address),
  );
  const isUnaddressed = !earlier && args.length > 0 && /\bhttp/.test(context) && method.test(name);
  const handle = address
    ? ({ kind: isRaw && !located ? 'socket' : 'host', target: address.text } as const)
    : isUnaddressed
      ? ({ kind: 'host', target: hole } as const)
      : sends.test(name) && earlier;
  if (!handle) return undefined;
  const text = contact(at, handle.target, data, handle.kind === 'socket');
  const reached = at.holes.find(text, handle.kind === 'socket' ? 'socket' : 'download');
  if (reached) see(pass, handle.kind === 'socket' ? 'socket' : 'host', reached.label);
  const saved = address && saves.test(context) && args.findLast((value) => value !== address && isPath(value.text));
  if (saved) writePath(at, saved.text, text);
  return { text, handle };
}
