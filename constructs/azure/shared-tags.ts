import type { Construct } from 'constructs';
import { DEFAULT_CLOUD_NAME, type AzureAccount } from '../../config/install-config/azure-cloud';
import { azureTargets, checkAzureSharing, type AzureSharing } from '../../config/shared-tags/azure';
import { anyCase, refuseMistakes, SharedTags, type SharedTagsProps } from '../hooks/shared-tags';
import { azureReads, azureSteps, type TagOwner } from './steps';

export interface AzureSharedTagsProps extends SharedTagsProps {
  readonly installConfig: { readonly platform: { readonly azure: AzureSharing } };
  /** Defaults to ARM_SUBSCRIPTION_ID at deploy. */
  readonly subscriptionId?: string;
  /** The tags stay if this cluster has passed to another state. */
  readonly owner?: TagOwner;
}

/** Tags a cluster's existing resource group and virtual network before the rest of its stack. */
export class AzureSharedTags extends SharedTags {
  constructor(scope: Construct, id: string, props: AzureSharedTagsProps) {
    const { azure } = props.installConfig.platform;
    refuseMistakes((report) => checkAzureSharing(azure, report));
    const access: AzureAccount = {
      cloudName: azure.cloudName || DEFAULT_CLOUD_NAME,
      armEndpoint: azure.armEndpoint || undefined,
      subscriptionId: props.subscriptionId,
    };
    const targets = azureTargets(azure, props.infraID);
    const keyed = targets.map((target) => {
      const names = target.type === 'resource group' ? [target.name] : [target.group, target.name];
      return [`${target.type} ${names.map(anyCase).join('/')}`, target] as const;
    });
    super(scope, id, {
      ...props,
      steps: azureSteps,
      read: azureReads.tags,
      access,
      untagInput: { owner: props.owner },
      namespace: [access.cloudName, anyCase(props.subscriptionId ?? '')],
      targets,
      stepTargets: Object.fromEntries(keyed),
    });
  }
}
