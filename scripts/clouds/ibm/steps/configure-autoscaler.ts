import type { AutoscalerInput } from '../../../../constructs/ibm/step-inputs';
import { writeAutoscalerConfig } from '../autoscaler';
import { ClusterApi } from '../cluster-api';

export function run(input: AutoscalerInput): Promise<void> {
  return writeAutoscalerConfig(new ClusterApi(input), input);
}
