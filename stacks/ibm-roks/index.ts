import type { Construct } from 'constructs';
import { IbmProvider } from '../../.gen/providers/ibm/provider';
import type { IbmRoksConfig } from '../../config/ibm-roks';
import { AUTOSCALER_ADDON, BUILT_IN_ADDONS } from '../../config/ibm-roks/addons';
import { DEFAULT_POOL } from '../../config/ibm-roks/pools';
import { literal } from '../../constructs/core/literal';
import { StateOwner } from '../../constructs/core/state-owner';
import { Addons } from '../../constructs/ibm/addons';
import { Autoscaler } from '../../constructs/ibm/autoscaler';
import { RoksCluster } from '../../constructs/ibm/cluster';
import { ContextRestrictionRule } from '../../constructs/ibm/context-restriction';
import type { PoolSpec } from '../../constructs/ibm/pool-spec';
import { RunningCluster } from '../../constructs/ibm/running-cluster';
import { IngressSecrets } from '../../constructs/ibm/secrets-manager';
import { SecurityGroups } from '../../constructs/ibm/security-groups';
import { Switches } from '../../constructs/ibm/switches';
import { OpenShiftVersion } from '../../constructs/ibm/version';
import { PoolCleanup, WorkerPools } from '../../constructs/ibm/worker-pools';
import { ClusterStack, type ClusterStackProps } from '../cluster-stack';
import { Adoption } from './adoption';
import { forgetOldResources } from './forgotten';
import { Guards } from './guards';
import { addOutputs } from './outputs';
import { addSurroundings } from './surroundings';

/** Red Hat OpenShift on IBM Cloud, in a VPC. */
export class IbmRoksStack extends ClusterStack {
  readonly cluster: RoksCluster;

  constructor(scope: Construct, id: string, props: ClusterStackProps<IbmRoksConfig>) {
    super(scope, id, props.backend);
    const config = literal(props.config);
    const { region, deletionProtection } = config;
    new IbmProvider(this, 'ibm', { region });

    const around = addSurroundings(this, config);
    const { resourceGroupId, cosCrn } = around;
    const version = new OpenShiftVersion(this, 'version', {
      region,
      resourceGroupId,
      clusterName: config.name,
      version: config.openshiftVersion,
    });
    const firstPool = firstPoolOf(around.pools);
    this.cluster = new RoksCluster(this, 'cluster', {
      ...config,
      ...around,
      version,
      firstPool,
      hasAddons: config.addons.some(({ name }) => !BUILT_IN_ADDONS.includes(name)),
      after: around.prepared,
    });
    const cluster = new RunningCluster(this, 'running', {
      resource: this.cluster,
      region,
      endpointType: config.endpointType,
      timeouts: { workers: config.timeouts.workers, checks: config.timeouts.checks },
    });
    version.refuseBadChanges(cluster.versionExpression, this.cluster.id);

    const pools = new WorkerPools(this, 'pools', { ...config, cluster, pools: around.pools });
    const addons = new Addons(this, 'addons', {
      cluster,
      addons: config.addons,
      removeUnlisted: config.removeUnlistedAddons,
      deletionProtection,
      after: pools.ready,
    });
    const autoscaler = new Autoscaler(this, 'autoscaler', {
      cluster,
      pools: around.pools,
      settings: config.autoscaler,
      addonVersion: config.addons.find(({ name }) => name === AUTOSCALER_ADDON)?.version,
      after: addons.ready,
    });
    const after = pools.ready;
    const secrets =
      config.secretsManager &&
      new IngressSecrets(this, 'secrets_manager', { ...config.secretsManager, cluster, after });
    const groups = config.securityGroups;
    const ready = [
      this.cluster.tagged,
      new PoolCleanup(this, 'pools_cleanup', { cluster, pools, after: autoscaler.done }),
      ...new SecurityGroups(this, 'security_groups', { cluster, groups, after }).done,
      ...new Switches(this, 'switches', { ...config, cluster, after }).done,
      ...(secrets ? [secrets.instance] : []),
    ];
    const rule = config.contextRestriction;
    const restriction =
      rule && new ContextRestrictionRule(this, 'restriction', { ...rule, cluster, after: ready });

    const owner = `${props.config.name} in ${props.config.region}`;
    new StateOwner(this, 'owner', { kind: 'ibm-roks', cluster: owner, after: [this.cluster] });
    const parts = { cluster: this.cluster, pools: pools.pools };
    new Guards(this, 'guard', { ...parts, config: props.config, addons });
    addOutputs(this, {
      ...parts,
      config,
      cosCrn,
      firstOperatingSystem: firstPool.operatingSystem,
      secrets: secrets?.instance,
      ready,
    });
    forgetOldResources(this);
    if (config.adopt) {
      const cosAddress = around.storage.address;
      new Adoption(this, 'adoption', {
        ...parts,
        ids: config.adopt,
        cosAddress,
        restriction,
        secrets,
      });
    }
  }
}

/** Without a pool named `default`, a small one shaped like another lives for one deploy. */
function firstPoolOf(pools: readonly PoolSpec[]): PoolSpec {
  const own = pools.find(({ name }) => name === DEFAULT_POOL);
  const model = own ?? pools.find(({ workersPerZone }) => workersPerZone > 0);
  if (!model) throw new Error('A cluster needs a pool with workers.');
  return own ?? { ...model, workersPerZone: 0 };
}
