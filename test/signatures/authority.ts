import { execFileSync } from 'node:child_process';
import { createHash, generateKeyPairSync, sign, X509Certificate } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { X509Certificate as Parsed } from '@sigstore/core';
import { initializeCA, initializeTLog } from '@sigstore/mock';

const usages = {
  authority: 'basicConstraints=critical,CA:TRUE\nkeyUsage=keyCertSign',
  last: 'basicConstraints=critical,CA:TRUE,pathlen:0\nkeyUsage=keyCertSign',
  signer: 'basicConstraints=CA:FALSE\nkeyUsage=digitalSignature',
  server: 'basicConstraints=CA:FALSE\nextendedKeyUsage=serverAuth',
};

/** Makes keys and certificates with openssl, as NAME.key, NAME.pub and NAME.pem in a folder. */
export function authorityIn(folder) {
  mkdirSync(folder, { recursive: true });
  const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' });
  const key = (name, curve = 'P-256') => {
    openssl(`genpkey -algorithm EC -pkeyopt ec_paramgen_curve:${curve} -out ${name}.key`);
    openssl(`pkey -in ${name}.key -pubout -out ${name}.pub`);
  };
  return {
    key,
    openssl,
    path: (file) => join(folder, file),
    text: (file) => readFileSync(join(folder, file), 'utf8'),
    /** Without `issuer` it signs itself. */
    certify(name, usage, { issuer = '', subject = name } = {}) {
      key(name, 'P-384');
      writeFileSync(join(folder, 'usage'), usages[usage]);
      openssl(`req -new -key ${name}.key -subj /O=Acme/CN=${subject} -out request`);
      const by = issuer ? `-CA ${issuer}.pem -CAkey ${issuer}.key` : `-signkey ${name}.key`;
      openssl(`x509 -req -in request ${by} -days 30 -extfile usage -out ${name}.pem`);
    },
  };
}

const pair = () => generateKeyPairSync('ec', { namedCurve: 'P-256' });
const sha256 = (bytes) => createHash('sha256').update(bytes).digest();
const base64 = (bytes, from?) => Buffer.from(bytes, from).toString('base64');

const number = (value, bytes) => Buffer.from(value.toString(16).padStart(bytes * 2, '0'), 'hex');
const sized = (content, bytes = 2) => Buffer.concat([number(content.length, bytes), content]);

/** Gives timestamps as RFC 6962 lays them out, which those of Sigstore's stand-in are not. */
function certificateLog() {
  const keys = pair();
  const publicKey = keys.publicKey.export({ type: 'spki', format: 'der' });
  const log = async (certificate, issuer) => {
    const [time, none] = [number(Date.now(), 8), number(0, 2)];
    const body = Parsed.parse(Buffer.from(certificate)).tbsCertificate.toDER();
    const signed = Buffer.concat([none, time, number(1, 2), Buffer.from(issuer), sized(body, 3), none]);
    const signature = [Buffer.of(4, 3), sized(sign('sha256', signed, keys.privateKey))];
    return Uint8Array.from(sized(Buffer.concat([Buffer.of(0), sha256(publicKey), time, none, ...signature]))).buffer;
  };
  return { publicKey, logID: sha256(publicKey), log };
}

/** A private Sigstore in memory, from Sigstore's own stand-ins for its authority and its log of signatures. */
export async function privateSigstore() {
  const [ctLog, url] = [certificateLog(), 'https://log.example.invalid'];
  const [authority, log] = [await initializeCA(pair(), ctLog), await initializeTLog(url, pair())];
  const validFor = { start: '2020-01-01T00:00:00Z' };
  const described = ({ publicKey }) => ({
    baseUrl: url,
    hashAlgorithm: 'SHA2_256',
    publicKey: { rawBytes: base64(publicKey), keyDetails: 'PKIX_ECDSA_P256_SHA_256', validFor },
    logId: { keyId: base64(sha256(publicKey)) },
  });
  return {
    trustedRoot: JSON.stringify({
      tlogs: [described(log)],
      ctlogs: [described(ctLog)],
      certificateAuthorities: [
        { certChain: { certificates: [{ rawBytes: base64(authority.rootCertificate) }] }, validFor },
      ],
    }),
    /** The statement of another signature, signed without a key. */
    async resign(text, subject, issuer) {
      const { mediaType, dsseEnvelope: envelope } = JSON.parse(text);
      const { privateKey, publicKey } = pair();
      const certificate = await authority.issueCertificate({
        publicKey: publicKey.export({ type: 'spki', format: 'der' }),
        subjectAltName: subject,
        extensions: [{ oid: '1.3.6.1.4.1.57264.1.8', value: issuer }],
      });
      const payload = Buffer.from(envelope.payload, 'base64');
      const message = `DSSEv1 28 ${envelope.payloadType} ${payload.length} ${payload}`;
      const sig = base64(sign('sha256', Buffer.from(message), privateKey));
      const spec = {
        payloadHash: { algorithm: 'sha256', value: sha256(payload).toString('hex') },
        signatures: [{ signature: sig, verifier: base64(new X509Certificate(certificate).toString()) }],
      };
      const [entry] = Object.values<{ body; integratedTime; logID; logIndex; verification }>(
        await log.log({ apiVersion: '0.0.1', kind: 'dsse', spec }),
      );
      const { inclusionProof: proof, signedEntryTimestamp } = entry.verification;
      const logged = {
        logIndex: String(entry.logIndex),
        logId: { keyId: base64(entry.logID, 'hex') },
        kindVersion: { kind: 'dsse', version: '0.0.1' },
        integratedTime: String(entry.integratedTime),
        inclusionPromise: { signedEntryTimestamp },
        inclusionProof: {
          ...proof,
          rootHash: base64(proof.rootHash, 'hex'),
          checkpoint: { envelope: proof.checkpoint },
        },
        canonicalizedBody: entry.body,
      };
      return JSON.stringify({
        mediaType,
        verificationMaterial: { certificate: { rawBytes: base64(certificate) }, tlogEntries: [logged] },
        dsseEnvelope: { ...envelope, signatures: [{ sig }] },
      });
    },
  };
}
