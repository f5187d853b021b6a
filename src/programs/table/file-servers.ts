import type { Family, Program, Reach } from '../program.ts';
import { valuesOf } from '../shell/options.ts';

/** Whoever reaches the port can read all that is below the folder. */
export function served(folder = '.'): Reach {
  return { reads: [folder], recursive: true, serves: true };
}

const servesOption = (option: string): Program => ({
  valued: option,
  reach: (options) => served(valuesOf(options, option).at(-1)),
});

/** Programs that serve a folder over HTTP. */
export const fileServers: Family = {
  'http.server SimpleHTTPServer RangeHTTPServer uploadserver': { ...servesOption('-d --directory'), asModule: true },
  httpd: servesOption('-h'),
  'static-web-server': servesOption('-d --root'),
  'serve http-server live-server sirv miniserve dufs darkhttpd': {
    valued: '-p --port -l --listen -a -b --bind --host -i --interfaces -c --config --auth --index',
    hostOptions: '-P --proxy',
    reach: ({ operands }) => served(operands[0]),
  },
  caddy: {
    valued: '-r --root',
    reach: (options) => (options.operands[0] === 'file-server' ? served(valuesOf(options, '-r --root')[0]) : undefined),
  },
};
