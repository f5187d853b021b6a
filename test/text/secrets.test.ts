import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { findSecrets } from '../../src/text/find-secrets.ts';
import { maskFoundSecrets, maskSecrets } from '../../src/text/mask-secrets.ts';

const random = (length) => createHash('sha512').update('seed').digest('base64').replace(/\W/g, '').slice(0, length);

test.each([
  ['a GitHub token', 'use ghp_§ here', random(36)],
  ['a GitHub token', 'GH_TOKEN=§', `ghp_${random(36)}`],
  ['a password in a URL', 'DATABASE_URL=postgres://shop:§@db.invalid/shop', 'correcthorse'],
  ['a password in a URL', 'redis://:§@localhost:6379', 'hunter2'],
  ['a password in a URL', '"mongodb+srv://app:§@db.example.com"', 'w1nter@Lake!'],
  ['an AWS secret key', 'aws_secret_access_key = §', `${random(20)}/${random(19)}`],
  ['an AWS secret key', 'aws configure set aws_secret_access_key §', random(40)],
  ['a key or token', '{"clientSecret": "§"}', random(24)],
  ['a key or token', 'export DEPLOY_TOKEN=§\r', createHash('md5').digest('hex')],
  ['a key or token', "curl -H 'Authorization: Bearer §'", random(30)],
  ['a password', 'DB_PASSWORD=§', 'k9#Lq2!vZ7w'],
  ['a private key', '"-----BEGIN PRIVATE KEY-----\\n§\\n-----END PRIVATE KEY-----"', random(64)],
  ['a private key', '-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n§\n', random(64)],
])('finds %s in %j, and masks nothing else', (kind, template, value) => {
  const text = template.replace('§', value);
  expect(findSecrets(text).map((secret) => secret.kind)).toEqual([kind]);
  expect(maskFoundSecrets(text)).toBe(template.replace('§', '***'));
  expect(maskSecrets(text)).not.toContain(value);
});

test.each([
  'postgres://user:password@db.invalid/app postgres://postgres:postgres@db.invalid mysql://root:my_secret123@db.invalid',
  'postgres://app:${DB_PASSWORD}@db.invalid https://x:<token>@git.invalid https://x:GITHUB_PAT@git.invalid',
  'amqp://app:rabbit@queue:5672 https://shop.invalid:8443/@ada',
  'aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY',
  'api_key = os.environ.get("API_KEY_2")\nsecret: production-database-credentials-v2\npassword = hashSha256Base64(input)',
  'API_KEY=your-api-key-goes-here-1\nAUTH_TOKEN=eyJhbGciOiJIUzI1NiIs...',
  `page_token: ${random(30)}\nhttps://files.invalid/a.png?token=${random(30)}\nsha256: ${random(40)}`,
])('finds nothing in %j', (text) => {
  expect(findSecrets(text)).toEqual([]);
});

test('a masked key keeps its line breaks', () => {
  const key = (...lines) => ['-----BEGIN PRIVATE KEY-----', ...lines, '-----END PRIVATE KEY-----', 'next'].join('\n');
  expect(maskFoundSecrets(key(random(64), random(64), 'Ab3='))).toBe(key('***', '***', '***'));
});
