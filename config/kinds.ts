/* eslint-disable @typescript-eslint/no-require-imports -- a run loads only the kinds it uses */
import type { ConfigOf, Kind } from './kind';

const loaders = {
  'ibm-roks': () => (require('./ibm-roks') as typeof import('./ibm-roks')).ibmRoks,
  'azure-upi': () => (require('./azure-upi') as typeof import('./azure-upi')).azureUpi,
  'pre-install': () => (require('./pre-install') as typeof import('./pre-install')).preInstall,
};

export type KindName = keyof typeof loaders;
export type Configs = { [Name in KindName]: ConfigOf<ReturnType<(typeof loaders)[Name]>> };

export const KIND_NAMES = Object.keys(loaders) as KindName[];

export function kindNamed(name: KindName): Kind<unknown, object> {
  return loaders[name]();
}
