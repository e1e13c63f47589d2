import { z } from 'zod';
import { taintList } from '../../config/node-settings';
import { leftOut } from '../core/step-descriptor';

const text = z.string();
const texts = z.array(text);

const accountTarget = z.object({ region: text, resourceGroupId: text });
export type AccountTarget = z.output<typeof accountTarget>;

/** What every step on a cluster is told. Timeouts are durations such as `1h30m`. */
export const clusterTarget = accountTarget.extend({
  clusterId: text,
  endpointType: text,
  timeouts: z.object({ workers: text, checks: text }),
});
export type ClusterTarget = z.output<typeof clusterTarget>;

export const vpcTarget = z.object({ region: text, vpcId: text });
export type VpcTarget = z.output<typeof vpcTarget>;

export const checkUpgradeInput = accountTarget.extend({ clusterName: text, version: text });
export type CheckUpgradeInput = z.output<typeof checkUpgradeInput>;

export const outboundProtectionInput = clusterTarget.extend({ enabled: z.boolean() });
export type OutboundProtectionInput = z.output<typeof outboundProtectionInput>;

const rootKey = z.object({ instanceId: text, keyId: text, accountId: leftOut(text) });
export type RootKey = z.output<typeof rootKey>;

export const enableKmsInput = clusterTarget.extend({
  kms: rootKey.extend({ privateEndpoint: z.boolean() }),
});
export type EnableKmsInput = z.output<typeof enableKmsInput>;

export const keyInUseInput = z.object({ region: text, clusterCrn: text, kms: rootKey });
export type KeyInUseInput = z.output<typeof keyInUseInput>;

export const consoleInput = clusterTarget.extend({ enabled: z.boolean() });
export type ConsoleInput = z.output<typeof consoleInput>;

const poolSize = z.object({
  name: text,
  /** Per zone. Left out for an autoscaled pool. */
  size: leftOut(z.number()),
  /** Left out, the pool keeps its zones. */
  zones: leftOut(texts),
});
export type PoolSize = z.output<typeof poolSize>;

export const poolsInput = clusterTarget.extend({ pools: z.array(poolSize) });
export type PoolsInput = z.output<typeof poolsInput>;

export const replaceWorkersInput = clusterTarget.extend({
  pools: texts,
  /** Of all pools in the file. */
  sizes: leftOut(z.array(poolSize)),
  /** Of a step for one pool. By it, `review` sees that the pool is new. */
  poolId: leftOut(text),
});
export type ReplaceWorkersInput = z.output<typeof replaceWorkersInput>;

export const setTaintsInput = clusterTarget.extend({
  pools: z.array(z.object({ name: text, taints: taintList })),
});
export type SetTaintsInput = z.output<typeof setTaintsInput>;

export const setLabelsInput = clusterTarget.extend({ pool: text, labels: z.record(text, text) });
export type SetLabelsInput = z.output<typeof setLabelsInput>;

export const settlePoolsInput = poolsInput.extend({
  /** Loses workers without being drained, which would need a route to the cluster. */
  unusedPool: leftOut(text),
});
export type SettlePoolsInput = z.output<typeof settlePoolsInput>;

export const settleAddonsInput = clusterTarget.extend({
  listed: texts,
  /** Those of the listed that have no resource. */
  direct: z.array(
    z.object({ name: text, version: leftOut(text), parameters: z.record(text, text) }),
  ),
  removeUnlisted: z.boolean(),
  keepStorage: z.boolean(),
});
export type SettleAddonsInput = z.output<typeof settleAddonsInput>;

export const uninstallAddonInput = clusterTarget.extend({
  name: text,
  /** In the file as it is now. */
  listed: leftOut(texts),
});
export type UninstallAddonInput = z.output<typeof uninstallAddonInput>;

/** `forceDeleteStorage` in the cluster's state, and in the file as it is now. */
export const storageChoiceInput = z.object({ deployed: z.boolean(), wanted: leftOut(z.boolean()) });
export type StorageChoiceInput = z.output<typeof storageChoiceInput>;

const keyAuthorization = z.object({ region: text, source: text, service: text, instanceId: text });

export const grantInput = keyAuthorization.extend({ roles: texts });
export type GrantInput = z.output<typeof grantInput>;

export const revokeInput = keyAuthorization.extend({ since: leftOut(text) });
export type RevokeInput = z.output<typeof revokeInput>;

export const autoscalerInput = clusterTarget.extend({
  pools: z.array(z.object({ name: text, minSize: z.number(), maxSize: z.number() })),
  settings: z.record(text, text),
});
export type AutoscalerInput = z.output<typeof autoscalerInput>;

export const groupTarget = z.enum([
  'loadBalancers',
  'masterGateway',
  'apiGateway',
  'registryGateway',
]);
export type GroupTarget = z.output<typeof groupTarget>;

export const securityGroupInput = clusterTarget.extend({
  vpcId: text,
  target: groupTarget,
  securityGroup: text,
});
export type SecurityGroupInput = z.output<typeof securityGroupInput>;

export const detachGroupInput = securityGroupInput.extend({
  /** Each `<target> <group>` in the file as it is now. */
  listed: leftOut(texts),
});
export type DetachGroupInput = z.output<typeof detachGroupInput>;

const tagType = z.enum(['user', 'access']);
export type TagType = z.output<typeof tagType>;

const taggedResources = z.object({ region: text, crns: texts });

export const attachTagsInput = taggedResources.extend({
  tags: z.record(tagType, texts),
  areVpcParts: z.boolean(),
});
export type AttachTagsInput = z.output<typeof attachTagsInput>;

export const detachTagInput = taggedResources.extend({ type: tagType, tag: text });
export type DetachTagInput = z.output<typeof detachTagInput>;

/** What a deploy creates beside the cluster, and marks. See `MarkedName`. */
export const markedKind = z.enum(['vpc', 'storage']);
export type MarkedKind = z.output<typeof markedKind>;

export const giveNameInput = z.object({
  region: text,
  kind: markedKind,
  id: text,
  crn: text,
  name: text,
  stateId: text,
});
export type GiveNameInput = z.output<typeof giveNameInput>;
