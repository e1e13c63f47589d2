import {
  DefaultTokenResolver,
  ref,
  StringConcat,
  TerraformStack,
  Token,
  Tokenization,
} from 'cdktf';
import type { Construct } from 'constructs';
import type { Expression } from '../core/expression';
import { asUuid, type ReferenceTable } from '../core/references';

const sampleCrn =
  (service: string) =>
  (hex: string): string =>
    `crn:v1:bluemix:public:${service}:global:a/sample:${asUuid(hex)}::`;

/** The fields of a cluster that may refer to other resources. */
export const REFERABLE: ReferenceTable = [
  [/^(vpcId|resourceGroupId|secretsManager\.secretGroupId)$/, asUuid],
  [/^(subnets\..+|workerPools\[\d+\]\.subnets)\[\d+\]\.id$/, asUuid],
  [/^(securityGroups\.\w+|workerPools\[\d+\]\.securityGroups)\[\d+\]$/, asUuid],
  [/^(kms|workerPools\[\d+\]\.bootVolumeKms)\.(instanceId|keyId|accountId)$/, asUuid],
  [/^contextRestriction\.contexts\[\d+\]\.networkZoneId$/, asUuid],
  [/^registryStorage\.crn$/, sampleCrn('cloud-object-storage')],
  [/^secretsManager\.crn$/, sampleCrn('secrets-manager')],
];

/** Turns an attribute of one instance of a block into a reference that other stacks can use too. */
export function referenceTo(scope: Construct, attribute: Expression): string {
  return Token.asString(ref(attribute.code, TerraformStack.of(scope)));
}

/** An ID as a key of `for_each`, which a plan must know. A reference gives what it points to. */
export function instanceKey(scope: Construct, id: string): string {
  if (!Token.isUnresolved(id)) return id;
  const resolver = new DefaultTokenResolver(new StringConcat());
  const code = String(Tokenization.resolve(id, { scope, resolver, preparing: false }));
  return code.replace(/[^\w.-]+/g, ' ').trim();
}
