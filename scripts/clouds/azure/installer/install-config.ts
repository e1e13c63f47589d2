import type { InstallConfig } from '../../../../config/azure-upi/install-config-schema';
import { subnetNames, usesNatGateway } from '../../../../config/azure-upi/network';
import type { DiskEncryptionSet, MachineSettings } from '../../../../config/azure-upi/pool-schema';
import { machinesOf, poolOf, type Role } from '../../../../config/azure-upi/pools';
import { isIpv6 } from '../../../../config/cidr';
import { isAtLeast } from '../../../../config/install-config/release';

/** The first release whose installer knows each of these keys. */
export const KNOWN_SINCE = { identity: '4.19', bootDiagnostics: '4.19', subnets: '4.21' } as const;

/** The installer refuses even an empty line there. A certificate that was cut short stays, for it to refuse. */
const AFTER_CERTIFICATES = /(-----END CERTIFICATE-----[ \t\r]*\n)(?![^]*?-----BEGIN)[^]+/;

export interface Target {
  readonly version: string;
  readonly subscriptionId: string;
  readonly sshKey?: string;
}

/** Without the subscription the installer refuses a set, or writes an ID with a gap. */
function withSubscriptions(
  { osDisk }: MachineSettings,
  subscriptionId: string,
): object | undefined {
  const filled = (set?: DiskEncryptionSet): DiskEncryptionSet | undefined =>
    set && { ...set, subscriptionId: set.subscriptionId || subscriptionId };
  const profile = osDisk?.securityProfile;
  return (
    osDisk && {
      ...osDisk,
      diskEncryptionSet: filled(osDisk.diskEncryptionSet),
      securityProfile: profile && {
        ...profile,
        diskEncryptionSet: filled(profile.diskEncryptionSet),
      },
    }
  );
}

/**
 * Whether machines get this identity on a release that does not know the key. Its operators need
 * one, and its Machine API takes none from outside the cluster's group.
 */
function isHonouredWithoutInstaller({ identity }: MachineSettings, role?: Role): boolean {
  if (identity?.type === 'None') return false;
  return role === 'master' || !identity?.userAssignedIdentities?.length;
}

/** @param role none for the defaults of all pools */
function machineSettings(settings: MachineSettings, target: Target, role?: Role): object {
  const knows = (key: keyof typeof KNOWN_SINCE): boolean =>
    isAtLeast(target.version, KNOWN_SINCE[key]);
  // An identity that stays is refused as an unknown key.
  const keepsIdentity = knows('identity') || !isHonouredWithoutInstaller(settings, role);
  return {
    ...settings,
    osDisk: withSubscriptions(settings, target.subscriptionId),
    identity: keepsIdentity ? settings.identity : undefined,
    bootDiagnostics: knows('bootDiagnostics') ? settings.bootDiagnostics : undefined,
  };
}

/**
 * The install-config for `create manifests`, in the words of its release. What Terraform or our own
 * edits to the manifests see to is left out where releases refuse it, gate it or do not know it.
 */
export function forInstaller(config: InstallConfig, target: Target): object {
  const platform = config.platform.azure;
  const { userProvisionedDNS, allowSharedKeyAccess, customerManagedKey, ...azure } = platform;
  const isDualStack = azure.ipFamily?.startsWith('DualStack');
  // Later releases change the default size, which a plan has already shown.
  const sized = (role: Role): object => {
    const pool = poolOf(config, role);
    const settings = { ...pool.platform?.azure, type: machinesOf(config, role).type };
    return {
      ...pool,
      platform: { ...pool.platform, azure: machineSettings(settings, target, role) },
    };
  };
  const olderSubnetKeys = {
    subnets: undefined,
    controlPlaneSubnet: subnetNames(platform, 'control-plane')[0],
    computeSubnet: subnetNames(platform, 'node')[0],
  };
  return {
    ...config,
    sshKey: target.sshKey,
    additionalTrustBundle: config.additionalTrustBundle?.replace(AFTER_CERTIFICATES, '$1'),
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
        ...(!isAtLeast(target.version, KNOWN_SINCE.subnets) && olderSubnetKeys),
        ipFamily: isDualStack ? azure.ipFamily : undefined,
        defaultMachinePlatform:
          azure.defaultMachinePlatform && machineSettings(azure.defaultMachinePlatform, target),
        outboundType: usesNatGateway(platform) ? 'Loadbalancer' : azure.outboundType,
        // The installer insists on one for a public cluster. The zone is then taken out again.
        baseDomainResourceGroupName:
          azure.baseDomainResourceGroupName || (config.publish === 'External' ? 'none' : undefined),
      },
    },
  };
}
