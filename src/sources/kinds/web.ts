import { SkillmoatError } from '../../error.ts';
import { namesOfAddress } from '../../net/address-names.ts';
import { addressIn, siteName, webAddress } from '../address.ts';
import type { SourceKind } from './kind.ts';

/** A site with a well-known index or, failing that, a download. */
export const web: SourceKind<{ kind: 'web'; url: string }> = {
  parse: (text) => webAddress(addressIn(text)) && { kind: 'web', url: addressIn(text) },
  fromLock: {
    'well-known'({ source, sourceUrl, sourceBaseUrl }) {
      const url = sourceBaseUrl ?? sourceUrl ?? `https://${source}`;
      if (siteName(url) === source) return { kind: 'web', url };
      throw new SkillmoatError('invalid_lock', `the lock names the site ${source}, but gives the address ${url}`);
    },
  },
  names: namesOfAddress,
  open: async ({ context }, { url }) => (await import('./web/open-web.ts')).openWeb(context, url),
};
