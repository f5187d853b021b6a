import type { tokenRoutes } from '../../protocol/tokens.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { requireAdmin } from '../http/access.ts';
import { deviceLoginHandlers } from './device-login.ts';
import { issueToken, requireLasting, requireTokenRoom, revokeToken, toToken } from './tokens.ts';

export function tokenFeature(services: Services): Feature<typeof tokenRoutes> {
  const { db, database } = services;
  return {
    handlers: {
      listTokens({ caller, query }) {
        let tokens = db
          .selectFrom('tokens')
          .innerJoin('users', 'users.id', 'tokens.userId')
          .selectAll('tokens')
          .select('users.name as ownerName');
        if (query.owner === 'everyone') requireAdmin(caller, "list everyone's tokens");
        else tokens = tokens.where('userId', '=', caller.id);
        return readPage(
          tokens,
          query,
          { by: { 'tokens.createdAt': 'text', 'tokens.id': 'text' }, descending: true },
          toToken,
        );
      },
      async createToken({ caller, actor, body }) {
        await requireLasting(db, caller);
        return db.transaction().execute(async (tx) => {
          await requireTokenRoom(database, tx, caller.id);
          return issueToken(tx, actor, caller, body);
        });
      },
      revokeToken: ({ caller, actor, params }) => revokeToken(db, actor, caller, params.tokenId),
      ...deviceLoginHandlers(services),
    },
  };
}
