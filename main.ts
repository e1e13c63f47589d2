// The app. One of your own can start as a copy that imports these names from 'openshift-cdktf'.
import { App } from 'cdktf';
import { loadClusters } from './config/cluster-folder';
import { selection } from './scripts/support/environment';
import { addCluster } from './stacks/kinds';

const app = new App();
for (const cluster of loadClusters(selection())) addCluster(app, cluster);
app.synth();
