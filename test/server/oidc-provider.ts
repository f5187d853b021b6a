import { generateKeyPairSync, hash, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const pick = (claims, ...names) => Object.fromEntries(names.map((name) => [name, claims[name]]));
const tenant = '11111111-2222-3333-4444-555555555555';

/**
 * How each provider divides a person's claims between the ID token and the UserInfo endpoint, as its documents say:
 * Okta's support article on `email_verified`, Entra ID's optional claims reference, and Google's OpenID Connect reference.
 */
export const dialects = {
  plain: { path: '', methods: undefined, idToken: (person) => person, userInfo: undefined },
  okta: {
    path: '/oauth2/default',
    methods: ['client_secret_basic', 'client_secret_post', 'client_secret_jwt', 'private_key_jwt', 'none'],
    idToken: (person) => ({ ...pick(person, 'sub', 'name', 'email'), preferred_username: person.email, ver: 1 }),
    userInfo: (person) => person,
  },
  entra: {
    path: `/${tenant}/v2.0`,
    methods: ['client_secret_post', 'private_key_jwt', 'client_secret_basic'],
    idToken: (person) => ({
      ...pick(person, 'sub', 'name', 'email'),
      xms_edov: person.email_verified,
      tid: tenant,
      ver: '2.0',
    }),
    userInfo: (person) => pick(person, 'sub', 'name', 'email'),
  },
  google: {
    path: '',
    methods: ['client_secret_post', 'client_secret_basic'],
    idToken: (person) => ({ ...person, azp: 'skillmoat', hd: 'example.invalid' }),
    userInfo: (person) => person,
  },
  /** The least that the standard allows: a bare ID token, and the secret only in a header. */
  minimal: {
    path: '',
    methods: ['client_secret_basic'],
    idToken: ({ sub }) => ({ sub }),
    userInfo: (person) => person,
  },
};

/** A stand-in for an OpenID Connect provider, on loopback. It checks the client's secret, PKCE and the access token. */
export async function startProvider(name = 'plain') {
  const dialect = dialects[name];
  const [keys, otherKeys] = [0, 1].map(() => generateKeyPairSync('rsa', { modulusLength: 2048 }));
  const grants = new Map<string, { challenge: string | null; idToken: string; userInfo?: object }>();

  const server = createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const code = form.get('code') ?? '';
    const grant = grants.get(code);
    const { authorization = '' } = request.headers;
    const hasSecret =
      name === 'minimal'
        ? authorization === `Basic ${btoa('skillmoat:made-up')}`
        : form.get('client_secret') === 'made-up';
    const proven = hasSecret && grant?.challenge === hash('sha256', form.get('code_verifier') ?? '', 'base64url');
    const configuration = {
      issuer,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      userinfo_endpoint: dialect.userInfo && `${origin}/userinfo`,
      jwks_uri: `${origin}/keys`,
      id_token_signing_alg_values_supported: ['RS256'],
      token_endpoint_auth_methods_supported: dialect.methods,
    };
    const answer = {
      [`${dialect.path}/.well-known/openid-configuration`]: configuration,
      '/common/v2.0/.well-known/openid-configuration': { ...configuration, issuer: `${origin}/{tenantid}/v2.0` },
      '/keys': { keys: [{ ...keys.publicKey.export({ format: 'jwk' }), kid: 'one', alg: 'RS256' }] },
      '/token': proven && { access_token: code, token_type: 'Bearer', id_token: grant.idToken },
      '/userinfo': grants.get(authorization.replace('Bearer ', ''))?.userInfo,
    }[request.url!];
    response.writeHead(answer ? 200 : 400, { 'content-type': 'application/json' }).end(JSON.stringify(answer || {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const issuer = origin + dialect.path;

  return {
    env: {
      SKILLMOAT_OIDC_ISSUER: issuer,
      SKILLMOAT_OIDC_CLIENT_ID: 'skillmoat',
      SKILLMOAT_OIDC_CLIENT_SECRET: 'made-up',
      SKILLMOAT_OIDC_NAME: 'Acme',
    },
    /** Plays a person who signs in at this address, and returns where the provider sends them back to. */
    authorize(address, claims, { forged = false, userInfo = dialect.userInfo?.(claims) } = {}) {
      const query = new URL(address).searchParams;
      const iat = Math.floor(Date.now() / 1000);
      const payload = {
        iss: issuer,
        aud: 'skillmoat',
        iat,
        exp: iat + 600,
        nonce: query.get('nonce'),
        ...dialect.idToken(claims),
      };
      const signed = [{ alg: 'RS256', kid: 'one' }, payload]
        .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
        .join('.');
      const signature = sign('sha256', Buffer.from(signed), (forged ? otherKeys : keys).privateKey).toString(
        'base64url',
      );
      const code = randomUUID();
      grants.set(code, { challenge: query.get('code_challenge'), idToken: `${signed}.${signature}`, userInfo });
      return `${query.get('redirect_uri')}?code=${code}&state=${query.get('state')}`;
    },
    stop: () => server.close().closeAllConnections(),
  };
}
