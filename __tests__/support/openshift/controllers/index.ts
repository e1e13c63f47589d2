import type { Controller } from '..';
import { clusterVersionOperator } from './cluster-version';
import { stopPods } from './pods';

/** New ones for each cluster, since some keep a state. */
export const standardControllers = (): Controller[] => [stopPods, clusterVersionOperator()];
