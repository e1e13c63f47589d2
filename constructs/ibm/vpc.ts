import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { IsPublicGateway } from '../../.gen/providers/ibm/is-public-gateway';
import { IsSubnet } from '../../.gen/providers/ibm/is-subnet';
import { IsVpc } from '../../.gen/providers/ibm/is-vpc';
import { IsVpcAddressPrefix } from '../../.gen/providers/ibm/is-vpc-address-prefix';
import { addressOf } from '../core/expressions';
import { Step } from '../core/step';
import type { VpcTarget } from './step-inputs';
import { Tags, type TagSettings } from './tags';

export interface NewSubnet {
  readonly name: string;
  readonly zone: string;
  readonly cidr: string;
}

export interface VpcProps extends TagSettings {
  /** False leaves empty blocks, which keep protecting a VPC that was created before. */
  readonly create: boolean;
  readonly name: string;
  readonly region: string;
  readonly resourceGroupId: string;
  /** The keys become part of the addresses. */
  readonly subnets: Readonly<Record<string, NewSubnet>>;
  readonly publicGateways: boolean;
  readonly deletionProtection: boolean;
  readonly after?: readonly ITerraformDependable[];
}

/** A VPC with exactly the given subnets, and a public gateway in each of their zones. */
export class Vpc extends Construct {
  readonly id: string;
  /** A cluster in the VPC must depend on this, so that it is destroyed first. */
  readonly cleanup: ITerraformDependable;
  readonly tagged: ITerraformDependable;
  private readonly subnets: IsSubnet;

  constructor(scope: Construct, id: string, props: VpcProps) {
    super(scope, id);
    const subnets = props.create ? props.subnets : {};
    const shared = {
      resourceGroup: props.resourceGroupId,
      // An edit of the group is left for the cluster to refuse, which can name the field.
      lifecycle: props.deletionProtection
        ? { preventDestroy: true, ignoreChanges: ['resource_group'] }
        : undefined,
    };
    const vpc = new IsVpc(this, 'vpc', {
      ...shared,
      count: Number(props.create),
      name: props.name,
      addressPrefixManagement: 'manual',
      dependsOn: props.after && [...props.after],
    });
    this.id = `\${${addressOf(vpc)}[0].id}`;

    const placed = { vpc: this.id, name: '${each.value.name}', zone: '${each.value.zone}' };
    const prefixes = new IsVpcAddressPrefix(this, 'prefixes', {
      ...placed,
      cidr: '${each.value.cidr}',
    });
    prefixes.addOverride('for_each', subnets);

    const zones = props.publicGateways ? Object.values(subnets).map(({ zone }) => zone) : [];
    const gateways = new IsPublicGateway(this, 'gateways', { ...shared, ...placed });
    gateways.addOverride(
      'for_each',
      Object.fromEntries(
        zones.map((zone) => [zone, { zone, name: `${props.name}-${zone.slice(-1)}` }]),
      ),
    );

    this.subnets = new IsSubnet(this, 'subnets', {
      ...shared,
      ...placed,
      ipv4CidrBlock: `\${${addressOf(prefixes)}[each.key].cidr}`,
      publicGateway: props.publicGateways
        ? `\${${addressOf(gateways)}[each.value.zone].id}`
        : undefined,
    });
    this.subnets.addOverride('for_each', subnets);

    const parts = `concat(${addressOf(vpc)}, values(${addressOf(gateways)}), values(${addressOf(this.subnets)}))`;
    this.tagged = new Tags(this, 'tags', {
      ...props,
      resources: props.create ? parts : undefined,
    }).done;

    this.cleanup = new Step<VpcTarget>(this, 'cleanup', {
      run: 'ibm/remove-gateways',
      when: 'destroy',
      count: Number(props.create),
      input: { region: props.region, vpcId: this.id },
      triggers: this.id,
      dependsOn: [this.subnets],
    });
  }

  subnetId(key: string): string {
    return `\${${addressOf(this.subnets)}["${key}"].id}`;
  }
}
