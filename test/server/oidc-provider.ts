import { generateKeyPairSync, hash, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A stand-in for an OpenID Connect provider, on loopback. It checks the client's secret and PKCE. */
export async function startProvider() {
  const [keys, otherKeys] = [0, 1].map(() => generateKeyPairSync('rsa', { modulusLength: 2048 }));
  const grants = new Map<string, { challenge: string | null; idToken: string }>();

  const server = createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const grant = grants.get(form.get('code') ?? '');
    const proven =
      form.get('client_secret') === 'made-up' &&
      grant?.challenge === hash('sha256', form.get('code_verifier') ?? '', 'base64url');
    const answer = {
      '/.well-known/openid-configuration': {
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        jwks_uri: `${issuer}/keys`,
        id_token_signing_alg_values_supported: ['RS256'],
      },
      '/keys': { keys: [{ ...keys.publicKey.export({ format: 'jwk' }), kid: 'one', alg: 'RS256' }] },
      '/token': proven && { access_token: 'opaque', token_type: 'Bearer', id_token: grant.idToken },
    }[request.url!];
    response.writeHead(answer ? 200 : 400, { 'content-type': 'application/json' }).end(JSON.stringify(answer || {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    env: {
      SKILLMOAT_OIDC_ISSUER: issuer,
      SKILLMOAT_OIDC_CLIENT_ID: 'skillmoat',
      SKILLMOAT_OIDC_CLIENT_SECRET: 'made-up',
      SKILLMOAT_OIDC_NAME: 'Acme',
    },
    /** Plays a person who signs in at this address, and returns where the provider sends them back to. */
    authorize(address, claims, forged = false) {
      const query = new URL(address).searchParams;
      const iat = Math.floor(Date.now() / 1000);
      const payload = { iss: issuer, aud: 'skillmoat', iat, exp: iat + 600, nonce: query.get('nonce'), ...claims };
      const signed = [{ alg: 'RS256', kid: 'one' }, payload]
        .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
        .join('.');
      const signature = sign('sha256', Buffer.from(signed), (forged ? otherKeys : keys).privateKey).toString(
        'base64url',
      );
      const code = randomUUID();
      grants.set(code, { challenge: query.get('code_challenge'), idToken: `${signed}.${signature}` });
      return `${query.get('redirect_uri')}?code=${code}&state=${query.get('state')}`;
    },
    stop: () => server.close().closeAllConnections(),
  };
}
