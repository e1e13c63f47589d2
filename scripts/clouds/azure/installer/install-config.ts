import type { InstallConfig } from '../../../../config/azure-upi/install-config-schema';
import { usesNatGateway } from '../../../../config/azure-upi/network';
import { machinesOf, poolOf, type Role } from '../../../../config/azure-upi/pools';
import { isIpv6 } from '../../../../config/cidr';

/**
 * The install-config for `create manifests`. What only shapes the infrastructure is left out:
 * Terraform builds that, and many releases refuse those settings or hold them behind a feature gate.
 */
export function forInstaller(config: InstallConfig, sshKey: string): object {
  const { userProvisionedDNS, allowSharedKeyAccess, customerManagedKey, ...azure } =
    config.platform.azure;
  const isDualStack = azure.ipFamily?.startsWith('DualStack');
  // Later releases change the default size, which a plan has already shown.
  const sized = (role: Role): object => {
    const pool = poolOf(config, role);
    const { type } = machinesOf(config, role);
    return { ...pool, platform: { azure: { ...pool.platform?.azure, type } } };
  };
  return {
    ...config,
    sshKey,
    controlPlane: sized('master'),
    compute: [sized('worker')],
    networking: {
      ...config.networking,
      machineNetwork: config.networking.machineNetwork.filter(
        ({ cidr }) => isDualStack || !isIpv6(cidr),
      ),
    },
    platform: {
      azure: {
        ...azure,
        outboundType: usesNatGateway(config.platform.azure) ? 'Loadbalancer' : azure.outboundType,
        // The installer insists on one for a public cluster. The zone is then taken out again.
        baseDomainResourceGroupName:
          azure.baseDomainResourceGroupName || (config.publish === 'External' ? 'none' : undefined),
      },
    },
  };
}
