export { IbmProvider } from '../../.gen/providers/ibm/provider';
export { KmsAuthorization, type KmsAuthorizationProps } from './authorizations';
export * from './cluster';
export type { RoksAddresses, RoksPool, RoksSubnet } from './cluster-members';
export * from './registry-storage';
export type { TagSettings } from './tags';
export * from './vpc';
