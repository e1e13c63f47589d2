import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformDataSource, TerraformResource, TerraformStack } from 'cdktf';
import type { Construct, IConstruct } from 'constructs';
import {
  AZURE_CLOUDS,
  DEFAULT_CLOUD_NAME,
  type HostedCloudName,
} from '../../config/install-config/azure-cloud';
import { UserError } from '../../config/problems';
import { StackDeclarations } from '../core/declarations';
import { allowProvider } from '../core/providers';

export interface ClusterProviderProps {
  /** Defaults to the public cloud. */
  readonly cloudName?: HostedCloudName;
  /** Defaults to ARM_SUBSCRIPTION_ID at deploy. */
  readonly subscriptionId?: string;
  /** Without one it is the stack's default provider. */
  readonly alias?: string;
}

const environmentOf = ({ cloudName = DEFAULT_CLOUD_NAME }: ClusterProviderProps): string =>
  AZURE_CLOUDS[cloudName].environment;

/** The azurerm provider, with the settings that a cluster needs. */
export class ClusterProvider extends AzurermProvider {
  constructor(scope: Construct, id: string, props: ClusterProviderProps = {}) {
    super(scope, id, {
      alias: props.alias,
      environment: environmentOf(props),
      subscriptionId: props.subscriptionId,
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
    allowProvider(this, 'azurerm', '~> 4.55');
  }
}

export function isAzurerm(block: IConstruct): block is TerraformResource | TerraformDataSource {
  const isBlock = block instanceof TerraformResource || block instanceof TerraformDataSource;
  return isBlock && block.terraformResourceType.startsWith('azurerm_');
}

/** The steps and commands go by the cluster's settings, so a provider must lead to the same place. */
function refuseMismatch(
  cluster: Construct,
  account: ClusterProviderProps,
  provider: AzurermProvider,
): void {
  const place = (environment = 'public', subscription?: string): string =>
    `${subscription ? `subscription ${subscription.toLowerCase()}` : 'ARM_SUBSCRIPTION_ID'} of the ${environment} cloud`;
  const wanted = place(environmentOf(account), account.subscriptionId);
  const found = place(provider.environment, provider.subscriptionId);
  const remedy = 'Give the cluster an azure.ClusterProvider with an alias as its `provider`.';
  if (wanted !== found) {
    throw new UserError(
      `${cluster.node.path} is in ${wanted}, but the provider ${provider.node.path} is for ${found}. ${remedy}`,
    );
  }
  if (provider.storageUseAzuread !== true) {
    throw new UserError(
      `The storage account of ${cluster.node.path} accepts no keys, but the provider ${provider.node.path} lacks storageUseAzuread: true. ${remedy}`,
    );
  }
}

/** Gives a built cluster its provider: the chosen one, the stack's default, or else a new default. */
export function useProvider(
  cluster: Construct,
  account: ClusterProviderProps,
  chosen?: AzurermProvider,
): void {
  if (chosen) {
    refuseMismatch(cluster, account, chosen);
    for (const block of cluster.node.findAll().filter(isAzurerm)) block.provider = chosen;
    return;
  }
  const stack = TerraformStack.of(cluster);
  StackDeclarations.of(stack).beforeSynth(() => {
    const usual = stack
      .allProviders()
      .find(({ terraformResourceType, alias }) => terraformResourceType === 'azurerm' && !alias);
    if (usual) refuseMismatch(cluster, account, usual as AzurermProvider);
    else new ClusterProvider(stack, '@azurerm', account);
  });
}
