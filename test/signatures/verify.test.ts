import { createPrivateKey, X509Certificate } from 'node:crypto';
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { sign } from '../../src/author/sign.ts';
import { verify } from '../../src/review/verify.ts';
import { createContext } from '../../src/settings/context.ts';
import { createBundle } from '../../src/skill/bundle.ts';
import { readSignature } from '../../src/skill/signature/read-signature.ts';
import { signFiles } from '../../src/skill/signature/sign-files.ts';
import { skillText } from '../support/files.ts';
import { createMachine } from '../support/machine.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { authorityIn, privateSigstore } from './authority.ts';

const machine = createMachine();
const { project } = machine;
const keys = authorityIn(`${machine.root}/keys`);
const context = createContext({ cwd: project.path, env: machine.env });
afterAll(machine.dispose);
beforeAll(() => {
  keys.certify('root', 'authority');
  keys.certify('issuing', 'last', { issuer: 'root' });
  keys.certify('releases', 'signer', { issuer: 'issuing' });
  keys.key('bare');
});

const edit = (path, change) => {
  const bundle = project.readJson(`${path}/skill.oms.sig`);
  change(bundle);
  project.write({ [`${path}/skill.oms.sig`]: JSON.stringify(bundle) });
};

async function signed(path, key = 'releases', chain = ['releases', 'issuing']) {
  project.write({ [`${path}/SKILL.md`]: skillText(path.split('/').at(-1)), [`${path}/notes/a.md`]: 'a\n' });
  const certificates = chain.map((name) => keys.path(`${name}.pem`));
  await sign(context, { paths: [path], key: keys.path(`${key}.key`), certificates });
}

const checked = async (path, ...files) => (await verify(context, { paths: [path], trusted: files.map(keys.path) }))[0];

test('verify gives each skill one of four statuses, and exits 0 only if all are valid', async () => {
  for (const name of ['edited', 'intact']) project.write({ [`four/${name}/SKILL.md`]: skillText(name) });
  const chain = ['issuing', 'releases'].flatMap((name) => ['--certificate', keys.path(`${name}.pem`)]);
  await succeeds(project.run('sign', 'four', '--key', keys.path('releases.key'), ...chain));
  await signed('four/other', 'bare', []);
  project.write({
    'four/edited/SKILL.md': skillText('edited', { body: 'New.' }),
    'four/plain/SKILL.md': skillText('plain'),
  });

  const root = ['--root', keys.path('root.pem')];
  expect((await exits(3, project.run('verify', 'four', ...root, '--json'))).json()).toEqual([
    { path: project.join('four/edited'), status: 'changed', signer: 'CN=releases, O=Acme' },
    { path: project.join('four/intact'), status: 'valid', signer: 'CN=releases, O=Acme' },
    { path: project.join('four/other'), status: 'untrusted', signer: expect.stringMatching(/^key sha256:/) },
    { path: project.join('four/plain'), status: 'unsigned', signer: null },
  ]);
  await succeeds(project.run('verify', 'four/intact', ...root));
  expect((await checked('four/intact')).status).toBe('untrusted');
  expect((await checked('four/other', 'bare.pub')).status).toBe('valid');
});

test('what sign writes is a signature that openssl accepts', async () => {
  await signed('peer');
  const { payload, payloadType, signatures } = project.readJson('peer/skill.oms.sig').dsseEnvelope;
  const text = Buffer.from(payload, 'base64').toString();
  machine.folder('keys', { message: `DSSEv1 28 ${payloadType} ${text.length} ${text}`, sig: `${signatures[0].sig}\n` });
  keys.openssl('base64 -d -A -in sig -out der');
  expect(String(keys.openssl('dgst -sha384 -verify releases.pub -signature der message'))).toBe('Verified OK\n');
});

test.each([
  ['.gitignore', 'valid'],
  ['.gitattributes', 'valid'],
  ['notes/.gitignore', 'changed'],
  ['.github/run.sh', 'changed'],
  ['setup.py', 'changed'],
])('a signed skill that gains %s is %s', async (file, status) => {
  const path = `gains/${file.replace(/\W/g, '')}`;
  await signed(path);
  project.write({ [`${path}/${file}`]: '# text\n' });
  expect((await checked(path, 'root.pem')).status).toBe(status);
});

test('a missing file, an added link and an edited list of files are changes', async () => {
  for (const path of ['missing', 'link', 'list']) await signed(path);
  rmSync(project.join('missing/notes/a.md'));
  project.write({ 'link/out': { target: '../list/SKILL.md' } });
  edit(
    'list',
    ({ dsseEnvelope }) => (dsseEnvelope.payload = btoa(atob(dsseEnvelope.payload).replace('"list"', '"lost"'))),
  );
  expect((await checked('missing', 'root.pem')).reason).toContain('notes/a.md missing');
  expect((await checked('link', 'root.pem')).reason).toContain('out added');
  expect(await checked('list', 'root.pem')).toMatchObject({ status: 'changed', signer: null });
});

test('a root vouches only through a chain that holds, while its certificates last', async () => {
  keys.certify('namesake', 'signer', { subject: 'releases' });
  keys.certify('by-signer', 'signer', { issuer: 'releases' });
  keys.certify('deeper', 'authority', { issuer: 'issuing' });
  keys.certify('too-deep', 'signer', { issuer: 'deeper' });
  for (const chain of [['namesake'], ['by-signer', 'releases'], ['too-deep', 'deeper']]) {
    await signed(`chains/${chain[0]}`, chain[0], [...chain, 'issuing', 'root']);
    expect((await checked(`chains/${chain[0]}`, 'root.pem')).status, chain[0]).toBe('untrusted');
  }

  keys.certify('site', 'server', { issuer: 'root' });
  await expect(signed('site', 'site', ['site'])).rejects.toThrow('not issued for signing code');
  await signed('site', 'site', []);
  const rawBytes = new X509Certificate(keys.text('site.pem')).raw.toString('base64');
  edit('site', (bundle) => (bundle.verificationMaterial = { certificate: { rawBytes } }));
  expect((await checked('site', 'root.pem')).status).toBe('untrusted');

  await signed('old');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 24 * 3600_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect((await checked('old', 'root.pem')).reason).toContain('expired');
});

test.each(['P-256', 'P-384', 'P-521'])('a bare %s key is known by its signature, not by its hint', async (curve) => {
  keys.key(curve, curve);
  await signed(`hint/${curve}`, curve, []);
  const { signer } = await checked(`hint/${curve}`, `${curve}.pub`);
  expect(await checked(`hint/${curve}`)).toMatchObject({ status: 'untrusted', signer });

  const { verificationMaterial } = project.readJson(`hint/${curve}/skill.oms.sig`);
  await signed(`hint/${curve}`, 'bare', []);
  edit(`hint/${curve}`, (bundle) => Object.assign(bundle, { verificationMaterial }));
  expect(await checked(`hint/${curve}`)).toMatchObject({ status: 'changed', signer: null });
});

test('a keyless signature is valid for the identity, issuer and Sigstore that policy names', async () => {
  const [sigstore, issuer] = [await privateSigstore(), 'https://issuer.example.invalid'];
  const subject = 'https://git.example.invalid/acme/skills/release.yml@refs/tags/v1';
  await signed('keyless');
  project.write({
    'keyless/skill.oms.sig': await sigstore.resign(project.read('keyless/skill.oms.sig'), subject, issuer),
  });
  onTestFinished(() => rmSync(machine.home.join('.config'), { recursive: true }));
  const under = (identity) => {
    const identities = [
      { subject: 'https://git.example.invalid/acme/*', issuer, trustedRoot: 'root.json', ...identity },
    ];
    machine.home.write({
      '.config/skillmoat/root.json': sigstore.trustedRoot,
      '.config/skillmoat/skillmoat.json': JSON.stringify({ signers: [{ source: '*', identities }] }),
    });
    return checked('keyless');
  };
  expect(await under({})).toMatchObject({ status: 'valid', signer: subject });
  for (const other of [
    { subject: 'https://git.example.invalid/other/*' },
    { issuer: `${issuer}/2` },
    { trustedRoot: undefined },
  ])
    expect((await under(other)).status).toBe('untrusted');
  edit('keyless', ({ verificationMaterial }) => (verificationMaterial.tlogEntries[0].integratedTime = '1'));
  expect((await under({})).status).toBe('untrusted');
});

test('files saved with a byte order mark and CRLF are read, and unusable keys are named', async () => {
  const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  machine.folder('keys', {
    'windows.pem': saved(keys.text('root.pem')),
    'windows.key': saved(keys.text('releases.key')),
  });
  await signed('saved', 'windows');
  project.write({ 'saved/skill.oms.sig': saved(JSON.stringify(project.readJson('saved/skill.oms.sig'), null, 2)) });
  expect((await checked('saved', 'windows.pem')).status).toBe('valid');

  keys.openssl('genpkey -algorithm ed25519 -out edwards.key');
  keys.openssl('pkey -in bare.key -aes256 -passout pass:made-up -out locked.key');
  await expect(checked('saved', 'bare.key')).rejects.toThrow('holds no certificate or public key');
  await expect(signed('saved', 'edwards', [])).rejects.toThrow('is not an ECDSA key');
  await expect(signed('saved', 'locked', [])).rejects.toThrow('could not be decrypted');
  await expect(signed('saved', 'bare', ['root'])).rejects.toThrow('no certificate in');
  const env = { SKILLMOAT_KEY_PASSWORD: 'made-up' };
  await succeeds(project.runWith({ env }, 'sign', 'saved', '--key', keys.path('locked.key')));
  project.write({ 'saved/key.pem': keys.text('bare.key') });
  await exits(3, project.run('sign', 'saved', '--key', 'saved/key.pem'));
});

test('no edit to a signature makes the reader throw, or makes it fit other files', async () => {
  const bundleOf = (text) => createBundle([{ path: 'SKILL.md', bytes: Buffer.from(text), executable: false }]);
  const text = signFiles('a', bundleOf('a').files, {
    privateKey: createPrivateKey(keys.text('releases.key')),
    certificates: [new X509Certificate(keys.text('releases.pem'))],
  });
  await fc.assert(
    fc.asyncProperty(fc.nat(text.length), fc.nat(8), fc.string({ maxLength: 4 }), async (at, cut, put) => {
      const bytes = Buffer.from(text.slice(0, at) + put + text.slice(at + cut));
      expect((await readSignature(bytes, bundleOf('b'))).mismatch).toBeDefined();
    }),
  );
});
