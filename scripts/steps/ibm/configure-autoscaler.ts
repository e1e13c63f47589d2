import type { AutoscalerInput } from '../../../constructs/ibm/step-inputs';
import { writeAutoscalerConfig } from '../../ibm/autoscaler';
import { ClusterApi } from '../../ibm/cluster-api';

export function run(input: AutoscalerInput): Promise<void> {
  return writeAutoscalerConfig(new ClusterApi(input), input);
}
