import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { asn1 } from 'node-forge';
import { REQUESTS, SIGNERS } from '../../../scripts/openshift/certificate-requests';
import type { Kubernetes } from '../../../scripts/openshift/kubernetes';
import { pathOf } from '../../../scripts/openshift/objects';

const { Class, Type } = asn1;
const value = (type: asn1.Type, content: string | asn1.Asn1[]) =>
  asn1.create(Class.UNIVERSAL, type, Array.isArray(content), content);
const sequence = (...parts: asn1.Asn1[]) => value(Type.SEQUENCE, parts);
const oid = (id: string) => value(Type.OID, asn1.oidToDer(id).getBytes());
const bytesOf = (node: asn1.Asn1) => Buffer.from(asn1.toDer(node).getBytes(), 'latin1');

/** PKCS #10 with a P-256 key, as a kubelet makes it. */
function requestFor(node: string) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const name = (id: string, text: string) =>
    value(Type.SET, [sequence(oid(id), value(Type.PRINTABLESTRING, text))]);
  const info = sequence(
    value(Type.INTEGER, '\0'),
    sequence(name('2.5.4.10', 'system:nodes'), name('2.5.4.3', `system:node:${node}`)),
    asn1.fromDer(publicKey.export({ type: 'spki', format: 'der' }).toString('latin1')),
    asn1.create(Class.CONTEXT_SPECIFIC, 0, true, []),
  );
  const signature = `\0${sign('sha256', bytesOf(info), privateKey).toString('latin1')}`;
  const whole = sequence(
    info,
    sequence(oid('1.2.840.10045.4.3.2')),
    value(Type.BITSTRING, signature),
  );
  return `-----BEGIN CERTIFICATE REQUEST-----\n${bytesOf(whole).toString('base64')}\n-----END CERTIFICATE REQUEST-----\n`;
}

/** Files a node's request in the name of `user`, and returns what the request is called. */
export async function requestCertificate(
  admin: Kubernetes,
  node: string,
  use: keyof typeof SIGNERS,
  user: string,
) {
  const name = `csr-${randomUUID().slice(0, 8)}`;
  const usages = ['digital signature', use === 'client' ? 'client auth' : 'server auth'];
  const spec = { request: btoa(requestFor(node)), signerName: SIGNERS[use], usages };
  await admin.call(pathOf(REQUESTS), {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'impersonate-user': user },
    body: JSON.stringify({ ...REQUESTS, metadata: { name }, spec }),
  });
  return name;
}
