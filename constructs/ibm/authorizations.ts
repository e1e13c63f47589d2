import { TimeProvider } from '@cdktf/provider-time/lib/provider';
import { Sleep } from '@cdktf/provider-time/lib/sleep';
import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { IamAuthorizationPolicy } from '../../.gen/providers/ibm/iam-authorization-policy';
import { hcl, type Expression } from '../core/expression';
import { forget } from '../core/moves';
import { requireProvider } from '../core/providers';
import { instanceKey } from './references';

export const KUBERNETES_SERVICE = 'containers-kubernetes';
const BLOCK_STORAGE_SERVICE = 'server-protect';

/** IAM has no call that tells when a policy is in force. IBM's own modules allow this long. */
const TIME_TO_SPREAD = '30s';

/** Pauses whenever `policyIds` changes, since a new policy does not work at once. */
export function awaitAuthorization(scope: Construct, policyIds: string): ITerraformDependable {
  requireProvider(scope, 'time', '~> 0.13', TimeProvider);
  const pause = new Sleep(scope, 'spread', {
    createDuration: TIME_TO_SPREAD,
    triggers: { policies: policyIds },
  });
  // An older state has a step in its place.
  forget(scope, [`terraform_data.${pause.friendlyUniqueId}`]);
  return pause;
}

export interface KmsAuthorizationProps {
  readonly service: 'kms' | 'hs-crypto';
  /** Key instances in the cluster's account. Empty keeps protecting earlier authorizations. */
  readonly instanceIds: readonly string[];
  /** Those of them that hold a key for boot volumes. */
  readonly bootVolumeInstanceIds: readonly string[];
  readonly deletionProtection: boolean;
  /** Set at creation. By it, `recover` tells these authorizations from another cluster's. */
  readonly description?: string;
}

/** Lets the Kubernetes service use root keys, and block storage those for boot volumes. */
export class KmsAuthorization extends Construct {
  readonly done: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, props: KmsAuthorizationProps) {
    super(scope, id);
    const grant = (
      name: string,
      source: string,
      roles: string[],
      instances: readonly string[],
    ): Expression => {
      const policies = new IamAuthorizationPolicy(this, name, {
        sourceServiceName: source,
        targetServiceName: props.service,
        targetResourceInstanceId: String(hcl`each.value`),
        roles,
        description: props.description,
        // Without it the cluster loses its secrets and its boot volumes.
        lifecycle: { preventDestroy: props.deletionProtection, ignoreChanges: ['description'] },
      });
      policies.addOverride(
        'for_each',
        Object.fromEntries(instances.map((one) => [instanceKey(this, one), one])),
      );
      return hcl`values(${policies})[*].id`;
    };
    const lists = [
      grant(
        'authorizations',
        KUBERNETES_SERVICE,
        ['Reader', 'Authorization Delegator'],
        props.instanceIds,
      ),
      grant('block_storage', BLOCK_STORAGE_SERVICE, ['Reader'], props.bootVolumeInstanceIds),
    ];
    const ids = String(hcl`join(" ", flatten(${lists}))`);
    this.done = props.instanceIds.length > 0 ? [awaitAuthorization(this, ids)] : [];
  }
}
