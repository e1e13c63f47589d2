import { z } from 'zod';
import { defineReads, leftOut } from '../core/step-descriptor';
import { clusterTarget, groupTarget, keyInUseInput, markedKind } from './step-inputs';

const text = z.string();
const textByKey = z.record(text, text);

/** Stands for a setting that a pool does not have. */
export const NONE = 'none';

const seenPool = z.object({
  /** Whether a deploy may delete it. */
  isOurs: z.boolean(),
  /** See `poolMark`. Empty if it has none. */
  mark: text,
  flavor: text,
  secondaryStorage: text,
  /** False also if IBM Cloud does not say. */
  isEntitled: z.boolean(),
  /** `<instance>/<key>/<account>`. */
  bootVolumeKms: text,
  /** The subnet's ID by zone. */
  subnets: textByKey,
  /** Per zone. */
  size: z.number(),
  /** Whether it has as many workers as its size asks for, and all have joined. */
  isComplete: z.boolean(),
  isAutoscaled: z.boolean(),
  /** `value:effect` by key. */
  taints: textByKey,
  /** The storage system whose data is on its workers, or empty. */
  storage: text,
});
export type SeenPool = z.output<typeof seenPool>;

const seenAddon = z.object({
  version: text,
  /** The versions that it reaches in place. */
  upgrades: z.array(text),
  /** The version that it reaches by being reinstalled. */
  targetVersion: text,
  isWorking: z.boolean(),
  /** Each as its SHA-256, since one may be a secret. Empty if IBM Cloud does not report them. */
  parameters: textByKey,
});

const seenCluster = z.object({
  account: text,
  version: text,
  /** The read `key` tells with which key. */
  isEncrypted: z.boolean(),
  /** Null while the cluster has no security group. */
  isOutboundProtected: z.boolean().nullable(),
  workers: z.number(),
  normalWorkers: z.number(),
  pools: z.record(text, seenPool),
  addons: z.record(text, seenAddon),
  /** The security groups that all load balancers, or the gateway, have. */
  attachedGroups: z.record(groupTarget, z.array(text)),
  /** Those that a pool is in. */
  subnets: z.array(z.object({ name: text, cidr: text, hasOurPool: z.boolean() })),
});
export type SeenCluster = z.output<typeof seenCluster>;

/** The names under which a file creates things, and the cluster that it adopts. */
const fileNames = z.object({
  name: text,
  vpcName: leftOut(text),
  cosName: leftOut(text),
  adoptedId: leftOut(text),
});
export type FileNames = z.output<typeof fileNames>;

const anyRegion = z.object({ region: text });

export const ibmReads = defineReads('ibm', {
  /** Each as `<source service> <target service> <target instance>`. */
  authorizations: { input: anyRegion, output: z.object({ granted: z.array(text) }) },
  cluster: {
    input: clusterTarget
      .pick({ region: true, resourceGroupId: true, clusterId: true })
      .extend({ vpcId: text }),
    output: seenCluster,
  },
  key: { input: keyInUseInput, output: z.object({ isAnother: z.boolean() }) },
  /** Which account the API key reaches, and what carries the mark of a state there. */
  made: {
    // `stateId` is empty for a state that this plan begins.
    input: fileNames.extend({ region: text, stack: text, stateId: text }),
    output: z.object({
      account: text,
      /** Why this state must not go on, or empty. */
      refusal: text,
      clusters: z.array(z.object({ name: text, region: text, isBeingBuilt: z.boolean() })),
      /**
       * The cluster of the file's name, if one lives, under the provider's names.
       * `kube_version` is as a create request has it, without the patch level.
       */
      living: z.array(textByKey),
      parts: z.array(z.object({ kind: markedKind, region: text, resourceGroupId: text })),
    }),
  },
});
