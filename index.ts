export { loadClusterFile, type Cluster } from './config/cluster-file';
export { loadClusters } from './config/cluster-folder';
export { selection } from './scripts/support/environment';
export { defineCluster, type ClusterDefinition } from './config/define-cluster';
export { InputError, UserError, type Problem } from './config/problems';
export { fieldValues, type FieldRule, type FieldTable } from './config/fields';
export type { Backend } from './config/backend';
export type { AzureUpiConfig } from './config/azure-upi';
export type { IbmRoksConfig } from './config/ibm-roks';
export type { PreInstallConfig } from './config/pre-install';

export * from './stacks/azure-upi';
export * from './stacks/cluster-stack';
export * from './stacks/ibm-roks';
export * from './stacks/kinds';
export * from './stacks/pre-install';
export * from './stacks/synthesize';

export * from './constructs/aws/shared-tags';
export * from './constructs/azure/shared-tags';
export type { Holdable } from './constructs/hooks/hold-back';
export { SharedTags, type SharedTagsProps } from './constructs/hooks/shared-tags';

export type { ClusterConstruct, ClusterProps } from './constructs/core/cluster';
export * from './constructs/core/guard';
export * from './constructs/core/literal';
export * from './constructs/core/state-owner';
export * from './constructs/core/terraform-data';
export * as azure from './constructs/azure';
export * as ibm from './constructs/ibm';
