export * from './cluster';
export { ClusterProvider, type ClusterProviderProps } from './provider';
export type * from './members';
