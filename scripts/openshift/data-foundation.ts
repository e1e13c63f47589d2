/** Marks the nodes on which Data Foundation may keep its data. */
export const STORAGE_LABEL = 'cluster.ocs.openshift.io/openshift-storage';
