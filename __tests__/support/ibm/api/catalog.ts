import type { Cloud } from '../cloud/cloud';
import { errorList, route } from './router';

const PLANS = ['standard', 'lite', 'cos-one-rate-plan'];

/** A service's ID is its name here, and a plan's is `<service>.<plan>`. */
export const planId = (service: unknown, plan: unknown) => `${service}.${plan}`;

export function readPlanId(id: string) {
  const [service, plan] = id.split('.');
  return { service, plan };
}

/** The global catalog, as far as the provider asks it about a service instance. */
export const catalogApi = (cloud: Cloud) =>
  route(cloud, errorList, {
    'GET /api/v1/?': ({ query: { q } }) => ({
      resources: [
        { id: q, name: q, kind: 'service', metadata: { service: { rc_provisionable: true } } },
      ],
    }),
    'GET /api/v1/*/plan': ({ parts: [service] }) => ({
      resources: PLANS.map((name) => ({ id: planId(service, name), name, kind: 'plan' })),
    }),
    'GET /api/v1/*/deployment': () => ({
      resources: [
        {
          catalog_crn: 'global',
          metadata: { rc_compatible: true, deployment: { location: 'global' } },
        },
      ],
    }),
    'GET /api/v1/*'({ parts: [id] }) {
      const { service, plan } = readPlanId(id!);
      return plan ? { id, kind: 'plan', name: plan } : { id, kind: 'service', name: service };
    },
  });
