import { dependable, TerraformOutput, type ITerraformDependable, type TerraformStack } from 'cdktf';
import type { ContainerIngressInstance } from '../../.gen/providers/ibm/container-ingress-instance';
import type { IbmRoksConfig } from '../../config/ibm-roks';
import type { RoksCluster } from '../../constructs/ibm/cluster';
import { minorVersionOf } from '../../constructs/ibm/version';
import { gatewayNames } from '../../constructs/ibm/step-inputs';
import type { WorkerPool } from '../../constructs/ibm/worker-pool';

export interface OutputSources {
  readonly config: IbmRoksConfig;
  readonly cluster: RoksCluster;
  readonly pools: readonly WorkerPool[];
  readonly firstOperatingSystem: string;
  readonly cosCrn?: string;
  readonly secrets?: ContainerIngressInstance;
  /** The cluster's identity is given out only once these are done. */
  readonly ready: readonly ITerraformDependable[];
}

/** The names are those of IBM's module. An output without a value is left out. */
export function addOutputs(stack: TerraformStack, sources: OutputSources): void {
  const { config, cluster, secrets } = sources;
  const { kms } = config;
  const identity = { cluster_id: cluster.id, cluster_name: cluster.name, cluster_crn: cluster.crn };
  const gateways = gatewayNames(cluster.id, cluster.vpcId);
  // Without the size, which the autoscaler would turn into a change in every plan.
  const pools = sources.pools.map(({ spec, id, workerPoolId }) => [
    spec.name,
    { id, worker_pool_id: workerPoolId, flavor: spec.flavor, zones: spec.zones.map((z) => z.name) },
  ]);
  const values: Record<string, unknown> = {
    ...identity,
    workerpools: Object.fromEntries(pools),
    ocp_version: `${minorVersionOf(cluster)}_openshift`,
    operating_system: sources.firstOperatingSystem,
    cos_crn: sources.cosCrn,
    vpc_id: cluster.vpcId,
    region: config.region,
    resource_group_id: cluster.resourceGroupId,
    ingress_hostname: cluster.ingressHostname,
    private_service_endpoint_url: cluster.privateServiceEndpointUrl,
    public_service_endpoint_url: cluster.publicServiceEndpointUrl,
    master_url: cluster.masterUrl,
    master_status: cluster.masterStatus,
    vpe_url: cluster.vpeServiceEndpointUrl,
    master_vpe_name: gateways.masterGateway,
    api_vpe_name: gateways.apiGateway,
    registry_vpe_name: gateways.registryGateway,
    kms_config: kms && {
      instance_id: kms.instanceId,
      crk_id: kms.keyId,
      account_id: kms.accountId,
      private_endpoint: kms.privateEndpoint,
    },
    secrets_manager_integration_config: secrets && {
      instance_crn: secrets.instanceCrn,
      instance_name: secrets.instanceName,
      secret_group_id: secrets.secretGroupId,
    },
  };
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const output = new TerraformOutput(stack, name, { value });
    // An output's own dependsOn is written as a template, which Terraform refuses.
    if (name in identity) output.addOverride('depends_on', sources.ready.map(dependable));
  }
}
