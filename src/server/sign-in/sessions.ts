import type { Sessions } from '../feature.ts';
import { findMember } from '../members/members.ts';
import type { Auth, AuthServices } from './auth.ts';
import { fromProvider, type Provider } from './provider.ts';

export function createSessions(services: AuthServices, provider: Provider | undefined): Sessions {
  const load = async (through?: Provider) => (await import('./auth.ts')).createAuth(services, through);
  let loading: Promise<Auth> | undefined;
  let discovering: Promise<Auth> | undefined;
  const auth = () => (loading ??= load());
  return {
    provider,
    auth,
    async authWithProvider() {
      const attempt = (discovering ??= load(provider));
      try {
        await fromProvider((await attempt).$context);
        return await attempt;
      } catch (error) {
        if (discovering === attempt) discovering = undefined;
        throw error;
      }
    },
    async callerOf(headers) {
      if (!headers.get('cookie')?.includes('skillmoat.session_token=')) return undefined;
      const found = await (await auth()).api.getSession({ headers });
      const member = found && (await findMember(services.db, 'id', found.user.id));
      return member && !member.disabled ? { ...member, tokenId: null, sessionId: found.session.id } : undefined;
    },
  };
}
