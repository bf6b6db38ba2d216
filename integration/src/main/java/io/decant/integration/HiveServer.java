package io.decant.integration;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hive.common.util.HiveVersionInfo;
import org.apache.hive.jdbc.HiveDriver;
import org.apache.hive.service.Service;
import org.apache.hive.service.cli.thrift.ThriftCLIService;
import org.apache.hive.service.server.HiveServer2;

/**
 * A HiveServer2 on loopback, in the working directory, with a Derby metastore and Tez and MapReduce
 * in local mode. Vectorization, map joins, fetch tasks and the optimizer keep Hive's defaults.
 */
public final class HiveServer implements Engine {
  private static final int CONNECTION_TRIES = 600;

  private final String url;
  private final String jar;

  public HiveServer(String jar, Configuration own) throws Exception {
    boolean isHive3 = HiveVersionInfo.getVersion().startsWith("3.");
    if (isHive3) {
      LoopbackRpcEngine.install();
    }
    // Each Tez session names its metrics by its port, which a later one may get again.
    DefaultMetricsSystem.setMiniClusterMode(true);
    int port = freePort();
    this.url = "jdbc:hive2://127.0.0.1:" + port + "/default";
    this.jar = jar;
    Path site = Paths.get("hive-site.xml").toAbsolutePath();
    Configuration settings = settings(site.getParent(), port, own);
    if ("llap".equals(own.get("hive.execution.mode"))) {
      Llap.start(settings);
    }
    try (OutputStream out = Files.newOutputStream(site)) {
      settings.writeXml(out);
    }
    HiveConf.setHiveSiteLocation(site.toUri().toURL());
    if (own.get("hive.txn.manager") != null) {
      Compaction.createTables();
    }
    HiveServer2 server = new HiveServer2();
    server.init(new HiveConf());
    if (isHive3) {
      keepOnLoopback(server);
    }
    server.start();
  }

  private static void keepOnLoopback(HiveServer2 server) throws ReflectiveOperationException {
    // Hive 3.1 reads hive.server2.thrift.bind.host but then listens on every address.
    Field host = ThriftCLIService.class.getDeclaredField("hiveHost");
    host.setAccessible(true);
    for (Service service : server.getServices()) {
      if (service instanceof ThriftCLIService) {
        host.set(service, "127.0.0.1");
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static Configuration settings(Path home, int port, Configuration own) throws IOException {
    Properties fixed = new Properties();
    fixed.load(HiveServer.class.getResourceAsStream("/server.properties"));
    own.forEach(entry -> fixed.setProperty(entry.getKey(), entry.getValue()));
    Configuration conf = new Configuration(false);
    for (String key : fixed.stringPropertyNames()) {
      String value = fixed.getProperty(key).replace("@HOME", home.toString());
      conf.set(key, value);
      // The metastore builds a configuration of its own, which takes these from system properties.
      if (key.matches("(javax\\.jdo|datanucleus|hive\\.metastore|derby)\\..*")) {
        System.setProperty(key, value);
      }
    }
    conf.setInt("hive.server2.thrift.port", port);
    return conf;
  }

  @Override
  public Session open() throws SQLException, InterruptedException {
    Properties properties = new Properties();
    properties.setProperty("user", System.getProperty("user.name"));
    properties.setProperty("hivevar:jar", jar);
    for (int tries = 1; ; tries++) {
      try {
        return new HiveSession(new HiveDriver().connect(url, properties));
      } catch (SQLException e) {
        if (tries == CONNECTION_TRIES
            || !String.valueOf(e.getMessage()).contains("Connection refused")) {
          throw e;
        }
        Thread.sleep(100);
      }
    }
  }
}
