import { defineSteps } from '../core/step-descriptor';

export const ibmSteps = defineSteps('ibm', {});
