import { DataAzurermClientConfig } from '@cdktf/provider-azurerm/lib/data-azurerm-client-config';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformOutput, TerraformResource, type ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { fields } from '../config/azure-upi/fields';
import { infraIdPrefix } from '../config/azure-upi/names';
import { existingNetwork, portsToOpen, usesPublicZone } from '../config/azure-upi/network';
import { architectureOf, hasDefaultSize, machinesOf } from '../config/azure-upi/pools';
import type { AzureUpiConfig } from '../config/azure-upi/schema';
import { fieldValues } from '../config/fields';
import { AZURE_CLOUDS } from '../config/install-config/azure-cloud';
import { Bootstrap } from '../constructs/azure/bootstrap';
import { ClusterGroup } from '../constructs/azure/cluster-group';
import type {
  DestroyInput,
  PreflightInput,
  WaitForBootstrapInput,
  WaitForInstallInput,
} from '../constructs/azure/contract';
import { addMasters } from '../constructs/azure/control-plane';
import {
  addInfrastructure,
  resourcesIn,
  type Infrastructure,
} from '../constructs/azure/infrastructure';
import {
  addInstallation,
  addInstallerDownload,
  manifestSources,
} from '../constructs/azure/installation';
import { machineSpec } from '../constructs/azure/machine-spec';
import { AzureSharedTags } from '../constructs/azure/shared-tags';
import { Guard } from '../constructs/core/guard';
import { literal } from '../constructs/core/literal';
import { StateOwner } from '../constructs/core/state-owner';
import { Step } from '../constructs/core/step';
import { TerraformData } from '../constructs/core/terraform-data';
import { ClusterStack, type ClusterStackProps } from './cluster-stack';

const BOOTSTRAP_DISK_GB = 128;

/** A self-managed OpenShift cluster on Azure. */
export class AzureUpiStack extends ClusterStack {
  /** Escaped for Terraform. */
  private readonly config: AzureUpiConfig;

  constructor(scope: Construct, id: string, props: ClusterStackProps<AzureUpiConfig>) {
    super(scope, id, props.backend);
    const config = (this.config = literal(props.config));
    const { installConfig } = config;
    const { azure } = installConfig.platform;
    const domain = `${installConfig.metadata.name}.${installConfig.baseDomain}`;

    const site = this.addSite();
    const infrastructure = addInfrastructure(this, site, config);
    const { installer, storage, ignition, masterImageId, image } = addInstallation(
      this,
      site,
      config,
    );
    const { attachment, identityId, resources } = infrastructure;
    const sweep = this.addDestroyStep('sweep', 'azure/sweep', site, resources);

    const masters = machinesOf(installConfig, 'master');
    const defaults = { cluster: site.cluster, galleryImageId: masterImageId, identityId };
    const bootstrap = new Bootstrap(this, 'bootstrap', {
      store: storage.ref,
      location: azure.region,
      tags: site.clusterTags,
      machine: {
        ...machineSpec({ ...masters, type: config.bootstrap.type || masters.type }, defaults),
        diskSizeGB: BOOTSTRAP_DISK_GB,
        ultraSsd: false,
      },
      attachment,
      sshSourceRanges: config.bootstrap.sshSourceRanges ?? [],
      isPublic: installConfig.publish === 'External',
      trust: {
        proxy: installConfig.proxy,
        additionalTrustBundle: installConfig.additionalTrustBundle,
      },
      installConfigFile: config.installConfigFile,
      dnsRecords: infrastructure.dnsRecords,
      attempt: storage.attempt,
      infrastructure: [sweep, ...image],
      ignition,
    });
    const controlPlane = addMasters(this, {
      site,
      storage,
      ignition,
      attachment,
      machine: machineSpec(masters, defaults),
      zones: masters.zones,
      rebuild: config.rebuildMasters,
      defaultSizeFor: hasDefaultSize(installConfig, 'master')
        ? architectureOf(installConfig)
        : undefined,
      sweep: [sweep],
      bootstrap: [bootstrap.machine],
    });

    const after = controlPlane.map(({ vm }) => vm);
    new StateOwner(this, 'owner', {
      kind: 'azure-upi',
      cluster: `${domain} in ${azure.region}`,
      after,
    });
    this.addGuard('guard', props.config, after, (path) => !isSshAccess(path));
    // A destroy starts with what was made last, so each check depends on all that came before it.
    const check = this.addDestroyStep(
      'deletion_protection',
      'azure/check-destroy',
      site,
      resourcesIn(this),
    );

    const wait = { store: storage.ref, installer };
    const bootstrapped = new Step<WaitForBootstrapInput>(this, 'wait_for_bootstrap', {
      run: 'azure/wait-for-bootstrap',
      input: {
        ...wait,
        attempt: storage.attempt,
        masterAddresses: controlPlane.map(({ address }) => address),
      },
      triggers: storage.attempt,
      dependsOn: [check],
    });
    // Until then, opening SSH is how a failed bootstrap is looked into.
    const guard = this.addGuard('bootstrap_guard', props.config, [bootstrapped], isSshAccess);
    const installed = new Step<WaitForInstallInput>(this, 'wait_for_install', {
      run: 'azure/wait-for-install',
      input: { ...wait, domain, hasOwnDns: azure.userProvisionedDNS === 'Enabled' },
      dependsOn: [bootstrapped],
    });
    this.addDestroyStep('deletion_protection_installed', 'azure/check-destroy', site, [
      installed,
      guard,
    ]);
    this.addOutputs(site, domain, infrastructure);
  }

  private addSite(): ClusterGroup {
    const { config } = this;
    const { installConfig } = config;
    const { azure } = installConfig.platform;
    new AzurermProvider(this, 'azurerm', {
      environment: AZURE_CLOUDS[azure.cloudName].environment,
      subscriptionId: config.subscriptionId,
      resourceProviderRegistrations: 'none',
      storageUseAzuread: true,
      features: [
        {
          // So that a plan needs no role on the blobs.
          storage: [{ dataPlaneAvailable: false }],
          resourceGroup: [{ preventDeletionIfContainsResources: true }],
        },
      ],
    });
    this.allowProvider('azurerm', '~> 4.55');
    const { subscriptionId } = new DataAzurermClientConfig(this, 'current');

    const drawn = (): string =>
      `\${substr(${new TerraformData(this, 'infra_id').address}.id, 0, 5)}`;
    const infraID = config.infraID ?? `${infraIdPrefix(installConfig.metadata.name)}-${drawn()}`;
    const preflight = new Step<PreflightInput>(this, 'preflight', {
      run: 'azure/preflight',
      input: {
        ...manifestSources(config, infraID),
        bootstrap: { type: config.bootstrap.type },
        infraID,
        subscriptionId,
        existingNetwork: existingNetwork(azure),
        subnetSecurityGroup: config.subnetSecurityGroup,
      },
      triggers: existingNetwork(azure),
      dependsOn: [addInstallerDownload(this, config)],
    });
    new AzureSharedTags(this, 'shared_tags', {
      infraID,
      installConfig,
      subscriptionId: config.subscriptionId,
      holds: (element) =>
        TerraformResource.isTerraformResource(element) &&
        element.terraformResourceType.startsWith('azurerm_'),
    });
    return new ClusterGroup(this, 'group', {
      cloudName: azure.cloudName,
      subscriptionId,
      infraID,
      location: azure.region,
      tags: { ...azure.userTags, ...config.tags },
      existingName: azure.resourceGroupName,
      after: [preflight],
    });
  }

  /** It has no trigger and no create step, so nothing but a destroy runs it. */
  private addDestroyStep(
    id: string,
    run: string,
    { cluster }: ClusterGroup,
    dependsOn: readonly ITerraformDependable[],
  ): ITerraformDependable {
    const { installConfig, deleteVolumes, deletionProtection } = this.config;
    const { azure } = installConfig.platform;
    const group = azure.baseDomainResourceGroupName;
    const publicDns =
      usesPublicZone(installConfig) && group
        ? { group, zone: installConfig.baseDomain, name: installConfig.metadata.name }
        : undefined;
    return new Step<DestroyInput>(this, id, {
      run,
      when: 'destroy',
      input: { cluster, ownsGroup: !azure.resourceGroupName, publicDns },
      current: { deleteVolumes },
      dependsOn,
      lifecycle: { preventDestroy: deletionProtection },
    });
  }

  private addGuard(
    id: string,
    config: AzureUpiConfig,
    after: readonly ITerraformDependable[],
    covers: (path: string) => boolean,
  ): Guard {
    const guarded = fieldValues(fields, config).filter(({ path }) => covers(path));
    return new Guard(this, id, { fields: guarded, after, deletionProtection: true });
  }

  private addOutputs(site: ClusterGroup, domain: string, infrastructure: Infrastructure): void {
    const { addresses, dnsRecords } = infrastructure;
    const { installConfig, subnetSecurityGroup, infra } = this.config;
    const network = existingNetwork(installConfig.platform.azure);
    const outputs = {
      infra_id: site.cluster.infraID,
      resource_group: site.cluster.group,
      api_url: `https://api.${domain}:6443`,
      console_url: `https://console-openshift-console.apps.${domain}`,
      internal_api_address: addresses.internal.v4,
      public_api_address: addresses.public.v4?.ipAddress,
      dns_records: dnsRecords.length > 0 ? dnsRecords : undefined,
      ports_to_open:
        network && subnetSecurityGroup === 'keep'
          ? portsToOpen(installConfig, network, infra)
          : undefined,
    };
    for (const [name, value] of Object.entries(outputs)) {
      if (value !== undefined)
        new TerraformOutput(this, `${name}_output`, { value }).overrideLogicalId(name);
    }
  }
}

function isSshAccess(path: string): boolean {
  return path === 'bootstrap.sshSourceRanges';
}
