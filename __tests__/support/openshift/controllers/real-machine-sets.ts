import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { generate } from 'selfsigned';
import type { OpenShift } from '..';
import {
  MACHINE_SETS,
  MACHINES,
  SET_LABEL,
  type Machine,
  type MachineSet,
} from '../../../../scripts/clouds/azure/pools/objects';
import { freePorts, looseDefinition } from '../../kube/apiserver';
import { scratchFolder } from '../../scratch';

/** `cmd/machineset` of openshift/machine-api-operator, to run in the place of its imitation. */
export const REAL_CONTROLLER = process.env.TEST_MACHINESET_CONTROLLER;

const base64 = (text: string) => Buffer.from(text).toString('base64');

/** The four webhooks, as the operator registers them. */
function webhookConfigurations(port: number, ca: string) {
  return (['Mutating', 'Validating'] as const).map((type) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: `${type}WebhookConfiguration`,
    metadata: { name: 'machine-api' },
    webhooks: ['machine', 'machineset'].map((kind) => ({
      name: `${kind}.machine.openshift.io`,
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      timeoutSeconds: 30,
      clientConfig: {
        url: `https://127.0.0.1:${port}/${type === 'Mutating' ? 'mutate' : 'validate'}-machine-openshift-io-v1beta1-${kind}`,
        caBundle: base64(ca),
      },
      rules: [
        {
          apiGroups: ['machine.openshift.io'],
          apiVersions: ['v1beta1'],
          resources: [`${kind}s`],
          operations: type === 'Mutating' ? ['CREATE'] : ['CREATE', 'UPDATE'],
        },
      ],
    })),
  }));
}

/** The webhooks read these two at their start. */
async function describePlatform(openshift: OpenShift) {
  const cluster = { apiVersion: 'config.openshift.io/v1', metadata: { name: 'cluster' } };
  const dns = { ...cluster, kind: 'DNS', spec: {} };
  await openshift.seed([looseDefinition('config.openshift.io', 'DNS', 'dnses')]);
  while (!(await openshift.admin.locate(dns))) await setTimeout(100);
  const platformStatus = { type: 'Azure', azure: { cloudName: 'AzurePublicCloud' } };
  const status = { infrastructureName: openshift.infraID, platformStatus };
  await openshift.seed([dns, { ...cluster, kind: 'Infrastructure', status }]);
}

/** Runs it until the cluster stops. Returns a wait for it to have every set's count right. */
export async function startRealController(openshift: OpenShift) {
  const { admin, apiserver } = openshift;
  const { server, ca, token } = apiserver.login;
  await describePlatform(openshift);
  const serving = await generate([{ name: 'commonName', value: 'webhooks' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  const folder = scratchFolder({
    'tls.crt': serving.cert,
    'tls.key': serving.private,
    kubeconfig: JSON.stringify({
      clusters: [{ name: 'test', cluster: { server, 'certificate-authority-data': base64(ca) } }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    }),
  });
  const [port] = await freePorts(1);
  const flags = {
    namespace: MACHINES.namespace,
    'webhook-port': port,
    'webhook-cert-dir': folder,
    // Both would listen on every interface.
    'metrics-bind-address': 0,
    'health-addr': 0,
  };
  const child = spawn(
    REAL_CONTROLLER!,
    Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    { env: { KUBECONFIG: join(folder, 'kubeconfig') }, stdio: ['ignore', 'ignore', 'pipe'] },
  );
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  await once(child, 'spawn');
  openshift.onStop.push(() => child.kill('SIGKILL'));

  async function until(isDone: () => boolean | Promise<boolean>) {
    for (let attempt = 0; !(await isDone()); attempt++) {
      if (child.exitCode !== null || attempt > 2000)
        throw new Error(`The MachineSet controller does not work:\n${log.slice(-4000)}`);
      await setTimeout(30);
    }
  }
  await until(() => log.includes('Serving webhook server'));
  await openshift.seed(webhookConfigurations(port!, serving.cert));

  return () =>
    until(async () => {
      const machines = await admin.list<Machine>(MACHINES);
      return (await admin.list<MachineSet>(MACHINE_SETS)).every(({ metadata: { name }, spec }) => {
        const members = machines.filter(
          ({ metadata }) => metadata.labels?.[SET_LABEL] === name && !metadata.deletionTimestamp,
        );
        return members.length === spec.replicas;
      });
    });
}
