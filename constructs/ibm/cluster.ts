import { Token, type ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import type { ContainerIngressInstance } from '../../.gen/providers/ibm/container-ingress-instance';
import type { ContainerVpcCluster } from '../../.gen/providers/ibm/container-vpc-cluster';
import type { IbmProvider } from '../../.gen/providers/ibm/provider';
import { AUTOSCALER_ADDON, BUILT_IN_ADDONS } from '../../config/ibm-roks/addons';
import type { ClusterProps } from '../core/cluster';
import { OWN_CLUSTER } from '../core/declarations';
import type { Expression } from '../core/expression';
import { forget } from '../core/moves';
import { CreationRecord } from '../core/recover-hint';
import { Addons } from './addons';
import { Adoption } from './adoption';
import { Autoscaler } from './autoscaler';
import { RoksAttributes, type RoksPool, type RoksSubnet } from './cluster-members';
import { ClusterResource } from './cluster-resource';
import { Comparison } from './comparison';
import { ContextRestrictionRule } from './context-restriction';
import { Guards } from './guards';
import { firstPoolOf } from './pool-spec';
import { addPrerequisites } from './prerequisites';
import { Presence, StorageChoice } from './protection';
import { useProvider } from './provider';
import { REFERABLE } from './references';
import { RunningCluster } from './running-cluster';
import { IngressSecrets } from './secrets-manager';
import { SecurityGroups } from './security-groups';
import { StoragePools } from './storage-pools';
import { Switches } from './switches';
import { roksTopology } from './topology';
import { OpenShiftVersion } from './version';
import type { WorkerPool } from './worker-pool';
import { addPoolCleanup, WorkerPools } from './worker-pools';

export type RoksClusterProps = ClusterProps<'ibm-roks'> & {
  /** Must be in the cluster's region. Left out: the stack's default, which is added if missing. */
  readonly provider?: IbmProvider;
  /** Created before the cluster, and destroyed after it. */
  readonly dependsOn?: readonly ITerraformDependable[];
};

/** What an older state may hold. Deleting an `ibm_resource_tag` would detach everyone's tags. */
const RETIRED_BLOCKS = [
  'ibm_resource_tag.access_tags_cluster',
  'ibm_resource_tag.access_tags_cos',
  'terraform_data.api_key',
  'terraform_data.switches_first_deploy',
];

/** Red Hat OpenShift on IBM Cloud, in a VPC: all that an `ibm-roks` file describes. */
export class RoksCluster extends RoksAttributes {
  readonly resource: ContainerVpcCluster;
  /** Known before the cluster exists, unlike `resourceGroupId`. */
  readonly resourceGroup: { readonly id: string };
  /** Known before the cluster exists, unlike `vpcId`. */
  readonly vpc: { readonly id: string };
  /** By the name of their group, whether created or existing. */
  readonly subnets: Readonly<Record<string, readonly RoksSubnet[]>>;
  readonly pools: Readonly<Record<string, RoksPool>>;
  /** Undefined with `cos: none`. */
  readonly registryStorage?: { readonly crn: string };
  readonly secretsManager?: ContainerIngressInstance;
  /** `kms` under the provider's names, once the key is in use. Only for the cluster's own stack. */
  readonly appliedKms?: Expression;
  /** For `dependsOn`: done once the pools, add-ons and settings are in place. */
  readonly ready: ITerraformDependable[];

  constructor(
    scope: Construct,
    id: string,
    { provider, dependsOn = [], ...props }: RoksClusterProps,
  ) {
    super(scope, id, 'ibm-roks', props, REFERABLE);
    const config = this.escape(this.config);
    const { region, deletionProtection } = config;

    const prerequisites = addPrerequisites(this, config);
    const { resourceGroupId, vpcId, cosCrn, pools: specs } = prerequisites;
    const version = new OpenShiftVersion(this, 'version', {
      region,
      resourceGroupId,
      clusterName: config.name,
      version: config.openshiftVersion,
    });
    const resource = new ClusterResource(this, 'cluster', {
      ...config,
      resourceGroupId,
      vpcId,
      cosCrn,
      version,
      firstPool: firstPoolOf(specs),
      hasAddons: config.addons.some(({ name }) => !BUILT_IN_ADDONS.includes(name)),
      after: [...prerequisites.done, ...dependsOn],
    });
    const cluster = new RunningCluster(this, 'running', {
      resource,
      region,
      endpointType: config.endpointType,
      timeouts: { workers: config.timeouts.workers, checks: config.timeouts.checks },
    });
    version.refuseBadChanges(cluster.seen('version'), resource.id, deletionProtection);
    const presence = new Presence(this, 'presence', cluster, {
      isProtected: deletionProtection,
      isLiving: prerequisites.unrecorded.isLiving,
    });
    // Much waits for it, since the cdktf CLI can lose an error that follows a long plan.
    const isOnlyOne = prerequisites.unrecorded.refuseSecondCluster(resource, presence.isNew);
    const checks = [
      isOnlyOne,
      new Comparison(this, 'comparison', { config, cluster, pools: specs }).passed,
      ...new StoragePools(this, 'storage_pools', { cluster, pools: specs }).passed,
    ];

    const switches = new Switches(this, 'switches', { ...config, cluster });
    const pools = new WorkerPools(this, 'pools', {
      ...config,
      cluster,
      pools: specs,
      isClusterNew: presence.isNew,
      after: [...checks, ...switches.done],
    });
    const after = pools.ready;
    if (config.console !== undefined) switches.switchConsole(config.console, after);
    const addons = new Addons(this, 'addons', {
      cluster,
      addons: config.addons,
      removeUnlisted: config.removeUnlistedAddons,
      deletionProtection,
      after,
    });
    const autoscaler = new Autoscaler(this, 'autoscaler', {
      cluster,
      pools: specs,
      settings: config.autoscaler,
      addonVersion: config.addons.find(({ name }) => name === AUTOSCALER_ADDON)?.version,
      after: addons.ready,
    });
    const secrets =
      config.secretsManager &&
      new IngressSecrets(this, 'secrets_manager', { ...config.secretsManager, cluster, after });
    const groups = config.securityGroups;
    const ready = [
      resource.tagged,
      ...prerequisites.networkTagged,
      addPoolCleanup(this, 'pools_cleanup', { cluster, pools, after: autoscaler.done }),
      ...new SecurityGroups(this, 'security_groups', { cluster, groups, after }).done,
      ...switches.done,
      ...(secrets ? [secrets.instance] : []),
    ];
    const rule = config.contextRestriction;
    const restriction =
      rule && new ContextRestrictionRule(this, 'restriction', { ...rule, cluster, after: ready });

    new CreationRecord(this, 'creation', {
      names: [
        specs.map(({ name }) => name).sort(),
        config.createVpc && [
          Object.values(config.subnets)
            .flat()
            .map(({ cidr }) => cidr)
            .sort(),
          config.publicGateways ?? false,
        ],
      ],
      resources: pools.pools,
      seenUnfinished: prerequisites.unrecorded.lacksBuiltCluster,
      symptom: 'fails because a name is taken, or finds the cluster tainted',
    });

    const parts = { cluster: resource, pools: pools.pools };
    new Guards(this, 'guard', {
      ...parts,
      after: isOnlyOne,
      addons,
      config: this.config,
      escape: this.escape,
    });
    if (config.adopt) {
      const cosAddress = prerequisites.storage.address;
      new Adoption(this, 'adoption', {
        ...parts,
        ids: config.adopt,
        running: cluster,
        cosAddress,
        restriction,
        secrets,
      });
    }
    new StorageChoice(
      this,
      'storage_choice',
      cluster,
      config.forceDeleteStorage,
      config.deletionProtection,
    );
    if (id === OWN_CLUSTER) forget(this, RETIRED_BLOCKS);
    useProvider(this, region, provider);

    this.resource = resource;
    this.resourceGroup = { id: resourceGroupId };
    this.vpc = { id: vpcId };
    this.subnets = prerequisites.subnets;
    this.pools = Object.fromEntries(pools.pools.map((pool) => [pool.spec.name, describe(pool)]));
    this.registryStorage = cosCrn ? { crn: cosCrn } : undefined;
    this.secretsManager = secrets?.instance;
    this.appliedKms = switches.appliedKms;
    this.ready = ready;
    this.finish({
      identity: `${this.config.name} in ${this.config.region}`,
      identifiedBy: [resource],
      mainResource: resource,
      topology: roksTopology(this.config, (text) => Token.isUnresolved(this.escape(text))),
    });
  }
}

function describe(resource: WorkerPool): RoksPool {
  const { id, workerPoolId, spec } = resource;
  const subnets = spec.zones.map(({ name, subnetId }) => ({ zone: name, id: subnetId }));
  return { id, workerPoolId, flavor: spec.flavor, subnets, resource };
}
