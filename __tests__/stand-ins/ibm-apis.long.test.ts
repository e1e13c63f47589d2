import { strFromU8, unzipSync } from 'fflate';
import { fetch, ProxyAgent, type RequestInit } from 'undici';
import { parse } from 'yaml';
import { API_KEY, CONFIG_MAP, GROUP_ID, startIbm, SUBNETS, VPC_ID, type Ibm } from '../support/ibm';
import { installAddon } from '../support/ibm/cloud/addons';
import { runningCluster } from '../support/ibm/cloud/running-cluster';
import { describeWithTools } from '../support/tools';

describeWithTools.each([false, true])('the stand-in APIs, kubeApiserver: %s', (kubeApiserver) => {
  let ibm: Ibm;
  let authorization: string;

  async function call(url: string, init: RequestInit = {}, login = {}) {
    const requestTls = { ca: ibm.loopback.ca, ...login };
    const dispatcher = new ProxyAgent({ uri: ibm.env.HTTPS_PROXY, requestTls });
    const response = await fetch(url, { dispatcher, headers: { authorization }, ...init });
    const bytes = Buffer.from(await response.arrayBuffer());
    await dispatcher.close();
    return { status: response.status, bytes, json: () => JSON.parse(bytes.toString()) };
  }

  beforeAll(async () => {
    ibm = await startIbm({ kubeApiserver });
    await runningCluster(ibm.cloud);
    const body = new URLSearchParams({ apikey: API_KEY });
    const token = await call('https://iam.cloud.ibm.com/identity/token', { method: 'POST', body });
    authorization = `Bearer ${token.json().access_token}`;
  });
  afterAll(() => ibm.stop());

  test('lists come in pages, need a token and can drop the connection', async () => {
    const url = `https://us-south.iaas.cloud.ibm.com/v1/subnets?version=2025-01-01&vpc.id=${VPC_ID}`;
    ibm.cloud.drop('GET /v1/subnets');
    await expect(call(url)).rejects.toThrow('fetch failed');
    expect((await call(url, { headers: {} })).status).toBe(401);
    const first = (await call(url)).json();
    const second = (await call(`${first.next.href}&version=2025-01-01`)).json();
    expect([...first.subnets, ...second.subnets]).toMatchObject(
      SUBNETS.map(({ id, zone }) => ({
        id,
        zone: { name: zone },
        resource_group: { id: GROUP_ID },
      })),
    );
    expect(second.next).toBeUndefined();
  });

  test("the admin kubeconfig reaches pods' logs and the autoscaler", async () => {
    const zip = await call('https://containers.cloud.ibm.com/global/v2/applyRBACAndGetKubeconfig', {
      method: 'POST',
      body: JSON.stringify({ cluster: 'demo', admin: true, format: 'zip', endpointType: 'vpe' }),
    });
    const file = (name: string) => strFromU8(unzipSync(zip.bytes)[name]!);
    const { server } = parse(file('kube-config.yaml')).clusters[0].cluster;
    const login = { cert: file('admin.pem'), key: file('admin-key.pem') };
    const kube = (path: string, init = {}) => call(server + path, { headers: {}, ...init }, login);

    const pods = '/api/v1/namespaces/calico-system/pods';
    expect((await call(server + pods)).status).toBe(401);
    const { items } = (await kube(`${pods}?labelSelector=k8s-app=calico-node`)).json();
    expect(items).toHaveLength(2);
    const log = `${pods}/${items[0].metadata.name}/log?tailLines=0`;
    expect((await kube(log)).status).toBe(200);
    ibm.cloud.fail('kubelet.logs', { times: Infinity });
    expect((await kube(log)).status).toBe(500);

    await installAddon(ibm.cloud, ibm.cloud.cluster(), { name: 'cluster-autoscaler' });
    ibm.cloud.configMapMisses = 1;
    expect([(await kube(CONFIG_MAP)).status, (await kube(CONFIG_MAP)).status]).toEqual([404, 200]);
    const data = { 'workerPoolsConfig.json': '[{"name": "default", "enabled": true}]' };
    await kube(CONFIG_MAP, {
      method: 'PATCH',
      headers: { 'content-type': 'application/merge-patch+json' },
      body: JSON.stringify({ data }),
    });
    expect(ibm.cloud.pool('default').autoscaled).toBe(true);
    expect((await ibm.masters.get(CONFIG_MAP)).data).toMatchObject({ ...data, expander: 'random' });
  });
});
