import { namesOfAddress } from '../../net/address-names.ts';
import { addressIn, webAddress } from '../address.ts';
import type { SourceKind } from './kind.ts';

const fileHost = /^(raw\.githubusercontent|codeload\.github|objects\.githubusercontent)\.com$/;
const githubFile = /^\/[^/]+\/[^/]+\/(archive|raw|releases\/(latest\/)?download)\/./;
const gitlabFile = /\/-\/(archive|raw)\/./;

/** One SKILL.md or archive. A forge's address is known to be one; any other is first tried as a site. */
export const download: SourceKind<{ kind: 'download'; url: string }> = {
  parse(text) {
    const url = addressIn(text);
    const { host = '', pathname = '' } = webAddress(url) ?? {};
    const isFile = fileHost.test(host) || (host === 'github.com' && githubFile.test(pathname));
    return isFile || gitlabFile.test(pathname) ? { kind: 'download', url } : undefined;
  },
  fromLock: { download: ({ source }) => ({ kind: 'download', url: source }) },
  names: namesOfAddress,
  open: async ({ context }, { url }) => (await import('./web/open-download.ts')).openDownload(context, url),
};
