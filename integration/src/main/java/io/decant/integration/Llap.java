package io.decant.integration;

import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.llap.daemon.MiniLlapCluster;

/** Hive's own mini LLAP cluster: one daemon and a ZooKeeper, in this JVM. */
final class Llap {
  private static final int EXECUTORS = 4;
  private static final long MEMORY = 1L << 30;
  private static final long CACHE = 64 << 20;

  private Llap() {}

  /** Adds to the settings how the daemon is found. */
  static void start(Configuration site) {
    new File("target").mkdir();
    HiveConf daemon = new HiveConf();
    site.forEach(entry -> daemon.set(entry.getKey(), entry.getValue()));
    daemon.setBoolVar(HiveConf.ConfVars.HIVE_IN_TEST, true);
    MiniLlapCluster cluster =
        MiniLlapCluster.create("decant", null, EXECUTORS, MEMORY, true, false, CACHE, 1);
    cluster.init(daemon);
    cluster.start();
    cluster
        .getClusterSpecificConfiguration()
        .forEach(entry -> site.set(entry.getKey(), entry.getValue()));
  }
}
