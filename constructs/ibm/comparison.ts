import { Construct } from 'constructs';
import type { IbmRoksConfig } from '../../config/ibm-roks';
import { subnetName } from '../../config/ibm-roks/check-network';
import { fields, LEAVE_A_SUBNET, SUBNET_OF_A_ZONE } from '../../config/ibm-roks/fields';
import { poolKey } from '../../config/ibm-roks/pools';
import { Checks } from '../core/checks';
import {
  condition,
  hcl,
  localValue,
  quoted,
  type Condition,
  type Expression,
} from '../core/expression';
import { partOfMark, type MarkedSetting } from './pool-mark';
import type { PoolSpec } from './pool-spec';
import { NONE } from './reads';
import { isNamed, type RunningCluster } from './running-cluster';

export interface ComparisonProps {
  /** Escaped. */
  readonly config: IbmRoksConfig;
  readonly cluster: RunningCluster;
  readonly pools: readonly PoolSpec[];
}

/** Fails the plan where the running cluster differs from the file in a way that no deploy can mend. */
export class Comparison extends Construct {
  readonly passed: Checks;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ComparisonProps,
  ) {
    super(scope, id);
    const { config, cluster, pools } = props;
    const conditions = pools.flatMap((pool) => this.comparePool(pool));
    if (!config.kms) {
      conditions.push(
        condition(
          hcl`!${cluster.seen('isEncrypted')}`,
          `kms cannot change: the cluster encrypts its secrets, and the file has no key. ${fields.kms.remedy}`,
        ),
      );
    }
    if (config.createVpc) conditions.push(this.keepsUsedSubnets());

    // Each pool's mark holds the settings of the whole cluster too.
    const mark = localValue(this, 'mark', pools[0]?.mark);
    const ofCluster = (setting: MarkedSetting, field: string, remedy: string): Condition =>
      this.compareMark(hcl`pool.isOurs`, mark, setting, field, remedy);
    const registry = config.registryStorage.crn ? 'cos and .crn' : 'cos';
    conditions.push(
      ofCluster('workerGroups', 'securityGroups.workers', fields['securityGroups.workers'].remedy),
      ofCluster(
        'registryStorage',
        `registryStorage.${registry}`,
        fields['registryStorage.cos'].remedy,
      ),
    );
    this.passed = new Checks(this, 'frozen', conditions);
  }

  private comparePool(pool: PoolSpec): Condition[] {
    const { cluster, config } = this.props;
    const { name, flavor, secondaryStorage = NONE, bootVolumeKms: key, zones } = pool;
    const path = `workerPools[${name}]`;
    const wanted = localValue(this, `pool_${poolKey(name)}`, {
      flavor,
      secondaryStorage,
      bootVolumeKms: key
        ? `${key.instanceId}/${key.keyId}/${key.accountId ?? cluster.seen('account')}`
        : NONE,
      subnets: Object.fromEntries(zones.map((zone) => [zone.name, zone.subnetId])),
      mark: pool.mark,
    });
    const isIt = isNamed(name);
    const same = (field: string, part: Expression, remedy: string, test = isIt): Condition => {
      const [live, value] = [cluster.fromPools(hcl`pool${part}`, test), hcl`${wanted}${part}`];
      return condition(
        hcl`alltrue([for value in ${live} : value == ${value}])`,
        `${path}.${field} cannot change from ${hcl`join("", ${live})`} to ${value}. ${remedy}`,
      );
    };
    const marked = (setting: MarkedSetting, field: string, remedy: string): Condition =>
      this.compareMark(isIt, hcl`${wanted}.mark`, setting, field, remedy);
    const isInherited = !config.workerPools.find((one) => one.name === name)?.entitlement;

    return [
      ...(['flavor', 'secondaryStorage', 'bootVolumeKms'] as const).map((field) =>
        same(field, hcl`[${quoted(field)}]`, fields[`workerPools[].${field}`].remedy),
      ),
      ...zones.map(({ name: zone }) =>
        same(
          `subnets[${zone}]`,
          hcl`.subnets[${quoted(zone)}]`,
          SUBNET_OF_A_ZONE.remedy,
          hcl`${isIt} && contains(keys(pool.subnets), ${quoted(zone)})`,
        ),
      ),
      marked(
        'securityGroups',
        `${path}.securityGroups`,
        fields['workerPools[].securityGroups'].remedy,
      ),
      marked(
        'entitlement',
        `${path}.entitlement`,
        fields[isInherited ? 'entitlement' : 'workerPools[].entitlement'].remedy,
      ),
    ];
  }

  /** A pool that has no mark yet, such as an adopted one, tells nothing. */
  private compareMark(
    test: Expression,
    wanted: Expression,
    setting: MarkedSetting,
    field: string,
    remedy: string,
  ): Condition {
    const agrees = hcl`${partOfMark(hcl`pool.mark`, setting)} == ${partOfMark(wanted, setting)}`;
    // A recovery gives a pool that had no mark only the state's ID, without a dot or settings.
    const isMarked = hcl`length(split(".", pool.mark)) > 1`;
    return condition(
      hcl`!${this.props.cluster.hasPool(hcl`${test} && ${isMarked} && !(${agrees})`)}`,
      `${field} cannot change: it had another value at creation. ${remedy}`,
    );
  }

  /**
   * Terraform deletes a subnet before it updates the pools. The provider detaches the gateway, and
   * only then fails on the workers. Ranges are compared, since the ID of a new subnet is unknown.
   */
  private keepsUsedSubnets(): Condition {
    const { config, cluster } = this.props;
    const entries = Object.entries(config.subnets).flatMap(([group, members]) =>
      members.map(({ zone, cidr }) => [cidr, subnetName('', group, zone)]),
    );
    const endings = localValue(this, 'subnet_endings', Object.fromEntries(entries));
    const hasOurName = hcl`startswith(subnet.name, ${quoted(`${config.vpcName}-`)})`;
    const isGone = hcl`!contains(keys(${endings}), subnet.cidr)`;
    const isRegrouped = hcl`!endswith(subnet.name, lookup(${endings}, subnet.cidr, ""))`;
    const lost = hcl`[for subnet in ${cluster.seen('subnets')} : subnet.name if (${hasOurName} ? ${isGone} || ${isRegrouped} : ${isGone} && subnet.hasOurPool)]`;
    return condition(
      hcl`length(${lost}) == 0`,
      `subnets cannot lose ${hcl`join(", ", ${lost})`}, where a pool still is. ${LEAVE_A_SUBNET}`,
    );
  }
}
