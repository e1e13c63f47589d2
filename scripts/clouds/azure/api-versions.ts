export const API = {
  authorization: '2022-04-01',
  compute: '2024-03-01',
  disks: '2023-04-02',
  dns: '2018-05-01',
  galleries: '2023-07-03',
  identities: '2023-01-31',
  network: '2023-09-01',
  privateDns: '2020-06-01',
  resources: '2021-04-01',
  storage: '2023-05-01',
} as const;
