package io.decant.integration;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.llap.LlapDaemonInfo;
import org.apache.hadoop.hive.llap.daemon.impl.LlapDaemon;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * One LLAP daemon in this JVM, and the ZooKeeper by which Tez finds it. Hive's own {@code
 * MiniLlapCluster} is the same two, but needs HBase for its ZooKeeper.
 */
final class Llap {
  private static final int EXECUTORS = 4;
  private static final long MEMORY = 1L << 30;
  private static final long CACHE = 64 << 20;
  private static final int ANY_PORT = 0;

  private Llap() {}

  /** Adds to the settings how the daemon is found. */
  static void start(Configuration site) throws IOException, InterruptedException {
    site.set("hive.llap.daemon.service.hosts", "@decant");
    site.set("hive.zookeeper.quorum", "127.0.0.1");
    site.setInt("hive.zookeeper.client.port", startZooKeeper());
    site.setBoolean("tez.runtime.optimize.local.fetch", false);

    HiveConf conf = new HiveConf();
    site.forEach(entry -> conf.set(entry.getKey(), entry.getValue()));
    conf.setBoolVar(HiveConf.ConfVars.HIVE_IN_TEST, true);
    conf.setIntVar(HiveConf.ConfVars.LLAP_DAEMON_OUTPUT_SERVICE_PORT, ANY_PORT);
    String[] folders = {newFolder("llap").getPath()};
    LlapDaemonInfo.initialize("decant", EXECUTORS, MEMORY, CACHE, false, true, "-1");
    LlapDaemon daemon =
        new LlapDaemon(
            conf, EXECUTORS, MEMORY, true, false, CACHE, folders, ANY_PORT, ANY_PORT, ANY_PORT,
            ANY_PORT, "decant");
    daemon.init(conf);
    daemon.start();
  }

  /** Gives its port. */
  private static int startZooKeeper() throws IOException, InterruptedException {
    File folder = newFolder("zookeeper");
    ServerCnxnFactory listener =
        ServerCnxnFactory.createFactory(new InetSocketAddress("127.0.0.1", ANY_PORT), 100);
    listener.startup(new ZooKeeperServer(folder, folder, ZooKeeperServer.DEFAULT_TICK_TIME));
    return listener.getLocalPort();
  }

  private static File newFolder(String name) throws IOException {
    return Files.createDirectory(Paths.get(name).toAbsolutePath()).toFile();
  }
}
