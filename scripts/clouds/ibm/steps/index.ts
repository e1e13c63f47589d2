import { ibmSteps } from '../../../../constructs/ibm/steps';
import { stepTable } from '../../../support/step-table';

export const steps = stepTable(ibmSteps, {});
