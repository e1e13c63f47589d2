import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { CbrRule } from '../../.gen/providers/ibm/cbr-rule';
import type { ContextRestriction } from '../../config/ibm-roks/schema';
import { KUBERNETES_SERVICE } from './authorizations';
import { hcl } from '../core/expression';
import { unlessEmpty } from './pool-spec';
import type { RunningCluster } from './running-cluster';

export interface ContextRestrictionRuleProps extends Readonly<ContextRestriction> {
  readonly cluster: RunningCluster;
  /** All other work, since the rule may lock out the machine that deploys. */
  readonly after: readonly ITerraformDependable[];
}

const ALL_APIS = 'crn:v1:bluemix:public:context-based-restrictions::::api-type:';

const pairs = (values: Record<string, string>): { name: string; value: string }[] =>
  Object.entries(values).map(([name, value]) => ({ name, value }));

/** Limits the networks from which one cluster can be reached. */
export class ContextRestrictionRule extends CbrRule {
  constructor(scope: Construct, id: string, props: ContextRestrictionRuleProps) {
    const { resource } = props.cluster;
    const apis = props.apis.map(
      (api) => `crn:v1:bluemix:public:${KUBERNETES_SERVICE}::::api-type:${api}`,
    );
    const attributes = pairs({
      accountId: String(hcl`trimprefix(split(":", ${resource}.crn)[6], "a/")`),
      serviceName: KUBERNETES_SERVICE,
      serviceInstance: resource.id,
    });
    super(scope, id, {
      description: props.description,
      enforcementMode: props.enforcement,
      contexts: props.contexts.map((context) => ({ attributes: pairs(context) })),
      operations: {
        apiTypes: (unlessEmpty(apis) ?? [ALL_APIS]).map((apiTypeId) => ({ apiTypeId })),
      },
      resources: [
        {
          attributes: attributes.map((pair) => ({ ...pair, operator: 'stringEquals' })),
          tags: unlessEmpty(pairs(props.tags)),
        },
      ],
      dependsOn: [...props.after],
    });
  }
}
