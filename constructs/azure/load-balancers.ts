import { Lb, type LbFrontendIpConfiguration } from '@cdktf/provider-azurerm/lib/lb';
import { LbBackendAddressPool } from '@cdktf/provider-azurerm/lib/lb-backend-address-pool';
import { LbOutboundRule } from '@cdktf/provider-azurerm/lib/lb-outbound-rule';
import { LbProbe } from '@cdktf/provider-azurerm/lib/lb-probe';
import { LbRule } from '@cdktf/provider-azurerm/lib/lb-rule';
import type { PublicIp } from '@cdktf/provider-azurerm/lib/public-ip';
import { TerraformLocal, type ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import {
  frontendName,
  internalBalancerName,
  publicBalancerName,
  publicIpName,
  type Family,
} from '../../config/azure-upi/names';
import { hcl, quoted } from '../core/expression';
import type { NetworkAttachment } from './step-inputs';
import { staticPublicIp } from './public-ip';
import type { Destination } from './destination';

const LISTENERS = {
  api: { port: 6443, health: '/readyz' },
  machine_config: { port: 22623, health: '/healthz' },
};
const IDLE_MINUTES = 30;

export interface BalancerProps {
  readonly destination: Destination;
  /** IPv4 first. */
  readonly families: readonly Family[];
  /** The zones that the frontends span. Otherwise Azure chooses. */
  readonly zones?: string[];
}

abstract class Balancer extends Construct {
  readonly pools: Record<string, NetworkAttachment['pools'][string]> = {};

  constructor(
    scope: Construct,
    id: string,
    private readonly side: 'public' | 'internal',
    private readonly props: BalancerProps,
  ) {
    super(scope, id);
  }

  protected addBalancer(
    name: string,
    frontend: (family: Family) => Omit<LbFrontendIpConfiguration, 'name'>,
    dependsOn?: ITerraformDependable[],
  ): Lb {
    const { destination, families } = this.props;
    const balancer = new Lb(this, 'lb', {
      ...destination.placement,
      name,
      sku: 'Standard',
      frontendIpConfiguration: families.map((family) => ({
        name: frontendName(this.side, family),
        ...frontend(family),
      })),
      dependsOn,
      // The cluster adds a frontend for each of its Services.
      lifecycle: { ignoreChanges: ['frontend_ip_configuration'] },
    });
    for (const family of families) {
      const pool = new LbBackendAddressPool(this, `pool_${family}`, {
        name: family === 'v4' ? name : `${name}-IPv6`,
        loadbalancerId: balancer.id,
      });
      this.pools[`${this.side}_${family}`] = { family, id: pool.id };
    }
    return balancer;
  }

  protected poolId(family: Family): string {
    return this.pools[`${this.side}_${family}`]?.id as string;
  }

  protected listen(balancer: Lb, listener: keyof typeof LISTENERS): void {
    const { port, health } = LISTENERS[listener];
    const name = listener.replace('_', '-');
    const probe = new LbProbe(this, `${listener}_probe`, {
      name,
      loadbalancerId: balancer.id,
      protocol: 'Https',
      port,
      requestPath: health,
      intervalInSeconds: 5,
      numberOfProbes: 2,
      probeThreshold: 2,
    });
    for (const family of this.props.families) {
      new LbRule(this, `${listener}_${family}`, {
        name: `${name}-${family}`,
        loadbalancerId: balancer.id,
        frontendIpConfigurationName: frontendName(this.side, family),
        backendAddressPoolIds: [this.poolId(family)],
        probeId: probe.id,
        protocol: 'Tcp',
        frontendPort: port,
        backendPort: port,
        idleTimeoutInMinutes: IDLE_MINUTES,
        // Traffic leaves through the outbound rule or the user's routes, never by accident.
        disableOutboundSnat: this.side === 'public',
      });
    }
  }
}

export interface InternalBalancerProps extends BalancerProps {
  readonly subnetId: string;
  /** Otherwise Azure chooses. */
  readonly address?: string;
  /** The cluster puts frontends into its other subnets, so those must outlive the balancer. */
  readonly subnets: readonly ITerraformDependable[];
}

/** Serves the API and the machines' configuration inside the network. */
export class InternalBalancer extends Balancer {
  readonly addresses: Partial<Record<Family, string>> = {};

  constructor(scope: Construct, id: string, props: InternalBalancerProps) {
    super(scope, id, 'internal', props);
    const balancer = this.addBalancer(
      internalBalancerName(props.destination.cluster.infraID),
      (family) => {
        const address = family === 'v4' ? props.address : undefined;
        return {
          subnetId: props.subnetId,
          zones: props.zones,
          privateIpAddressVersion: `IP${family}`,
          privateIpAddressAllocation: address ? 'Static' : 'Dynamic',
          privateIpAddress: address,
        };
      },
      [...props.subnets],
    );
    this.listen(balancer, 'api');
    this.listen(balancer, 'machine_config');
    for (const family of props.families) {
      // By name: the list's order changes as the cluster adds to it.
      const name = quoted(frontendName('internal', family));
      const address = hcl`one([for f in ${balancer}.frontend_ip_configuration : f.private_ip_address if f.name == ${name}])`;
      this.addresses[family] = new TerraformLocal(this, `address_${family}`, address).asString;
    }
  }
}

export interface PublicBalancerProps extends BalancerProps {
  readonly servesApi: boolean;
  readonly servesOutbound: boolean;
}

/** Serves the API to the internet, and is the machines' way out. The cluster adds its router. */
export class PublicBalancer extends Balancer {
  readonly ips: Partial<Record<Family, PublicIp>> = {};

  constructor(scope: Construct, id: string, props: PublicBalancerProps) {
    super(scope, id, 'public', props);
    const { destination, zones, servesApi } = props;
    const { infraID } = destination.cluster;
    const balancer = this.addBalancer(publicBalancerName(infraID), (family) => {
      const label = family === 'v4' ? infraID : `${infraID}-v6`;
      const ip = staticPublicIp(this, `ip_${family}`, destination, {
        name: publicIpName(infraID, family),
        ipVersion: `IP${family}`,
        domainNameLabel: servesApi ? label : undefined,
        zones,
      });
      this.ips[family] = ip;
      return { publicIpAddressId: ip.id };
    });
    if (servesApi) this.listen(balancer, 'api');
    for (const family of props.servesOutbound ? props.families : []) {
      new LbOutboundRule(this, `outbound_${family}`, {
        name: `outbound-${family}`,
        loadbalancerId: balancer.id,
        frontendIpConfiguration: [{ name: frontendName('public', family) }],
        backendAddressPoolId: this.poolId(family),
        protocol: 'All',
        idleTimeoutInMinutes: IDLE_MINUTES,
        // Azure then shares the ports by the pool's size. The provider's 1024 stops at 62 machines.
        allocatedOutboundPorts: 0,
      });
    }
  }
}
