import type { PreInstallConfig } from '../../config/pre-install';
import type { Files } from '../support/scratch';
import { loadCluster, type StackJson } from '../support/synth';

export const INFRA_ID = 'demo-x7k2p';
export const CLUSTER_ID = '12345678-1234-4234-8234-123456789abc';
export const AWS_KEY = `kubernetes.io/cluster/${INFRA_ID}`;
export const AZURE_KEY = `kubernetes.io_cluster.${INFRA_ID}`;

const REGIONS = { aws: 'us-east-1', azure: 'centralus', ibmcloud: 'eu-gb' };

/** A cluster file: its platform block, more of the install-config, and more keys of our own. */
export function fileOn(name: keyof typeof REGIONS, platform = {}, installConfig = {}, own = {}) {
  return {
    kind: 'pre-install',
    infraID: INFRA_ID,
    clusterID: CLUSTER_ID,
    installConfig: {
      baseDomain: 'example.com',
      metadata: { name: 'demo' },
      platform: { [name]: { region: REGIONS[name], ...platform } },
      ...installConfig,
    },
    ...own,
  };
}

export function configOf(file: Files[string], others?: Files) {
  return loadCluster(file, others).config as PreInstallConfig;
}

/** The keys of everything that a synthesized stack tags. */
export function taggedIn({ resource }: StackJson) {
  const blocks = [
    resource.aws_ec2_tag?.shared_tags_subnet,
    resource.terraform_data?.shared_tags_tag,
  ];
  return blocks.flatMap((block) => Object.keys(block?.for_each ?? {}));
}

export const manyTags = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`tag${index}`, 'x']));

export { runStep } from '../support/steps';
