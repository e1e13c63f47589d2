import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { IamAuthorizationPolicy } from '../../.gen/providers/ibm/iam-authorization-policy';
import { addressOf } from '../core/expressions';
import { Step } from '../core/step';

export const KUBERNETES_SERVICE = 'containers-kubernetes';
const BLOCK_STORAGE_SERVICE = 'server-protect';

/** Gives IAM time to spread new policies, whose IDs `policies` holds. */
export function awaitAuthorization(scope: Construct, policies: string): ITerraformDependable {
  return new Step(scope, 'spread', {
    run: 'ibm/await-authorization',
    input: {},
    triggers: policies,
  });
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
    ): string => {
      const policies = new IamAuthorizationPolicy(this, name, {
        sourceServiceName: source,
        targetServiceName: props.service,
        targetResourceInstanceId: '${each.value}',
        roles,
        description: props.description,
        // Without it the cluster loses its secrets and its boot volumes.
        lifecycle: { preventDestroy: props.deletionProtection, ignoreChanges: ['description'] },
      });
      policies.addOverride('for_each', Object.fromEntries(instances.map((i) => [i, i])));
      return `values(${addressOf(policies)})[*].id`;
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
    const ids = `\${concat(${lists.join(', ')})}`;
    this.done = props.instanceIds.length > 0 ? [awaitAuthorization(this, ids)] : [];
  }
}
