import type { Controller } from '..';
import { clusterVersionOperator } from './cluster-version';
import { machineApi, workloadOperators } from './machines';
import { stopPods } from './pods';

/** New ones for each cluster, since some keep a state. */
export const standardControllers = (): Controller[] => [
  stopPods,
  machineApi,
  workloadOperators(),
  clusterVersionOperator(),
];
