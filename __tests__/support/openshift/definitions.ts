import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { looseDefinition, type Definition } from '../kube/apiserver';
import { SHARED } from '../tools';

const FOLDER = join(SHARED, 'cases/crds');

/** OpenShift's own definitions, and loose ones for the kinds that those lack. */
export function openShiftDefinitions(): Definition[] {
  const own = readdirSync(FOLDER)
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => parse(readFileSync(join(FOLDER, name), 'utf8')));
  const policies = looseDefinition(
    'operator.openshift.io',
    'ImageContentSourcePolicy',
    'imagecontentsourcepolicies',
  );
  policies.spec.versions[0]!.name = 'v1alpha1';
  return [
    ...own,
    policies,
    looseDefinition('config.openshift.io', 'Infrastructure', 'infrastructures'),
    looseDefinition('config.openshift.io', 'Ingress', 'ingresses'),
    looseDefinition('config.openshift.io', 'Scheduler', 'schedulers'),
    looseDefinition('operator.openshift.io', 'CloudCredential', 'cloudcredentials'),
    looseDefinition('operator.openshift.io', 'Etcd', 'etcds'),
    looseDefinition(
      'operator.openshift.io',
      'IngressController',
      'ingresscontrollers',
      'Namespaced',
    ),
    looseDefinition('imageregistry.operator.openshift.io', 'Config', 'configs'),
  ];
}
