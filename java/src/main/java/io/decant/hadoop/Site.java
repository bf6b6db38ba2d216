package io.decant.hadoop;

import io.decant.bridge.NativeLibrary;
import io.decant.bridge.TableSpec;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** What Hadoop's configuration says for all tables and jobs. A null configuration says nothing. */
public final class Site {
  private static final String DEFAULT_PREFIX = "decant.default.";
  private static final String CEILING_PREFIX = "decant.ceiling.";

  /** Where HDInsight and other distributions keep a node's settings. */
  private static final String[] NODE_FILES = {
    "/etc/hadoop/conf/core-site.xml", "/etc/hive/conf/hive-site.xml"
  };

  /**
   * A job's configuration holds whatever a user has SET, so these come from the process's own files
   * alone.
   */
  private static final Map<String, String> CEILINGS = readCeilings();

  private Site() {}

  private static Map<String, String> readCeilings() {
    Configuration files = new Configuration(false);
    if (System.getenv("CONTAINER_ID") != null && new File(NODE_FILES[0]).exists()) {
      // Tez leaves the site's files off a container's classpath, and a session can put its own
      // there. It can set the container's environment too, so only a fixed place will do.
      Stream.of(NODE_FILES)
          .filter(file -> new File(file).canRead())
          .map(Path::new)
          .forEach(files::addResource);
    } else {
      Stream.of(ClassLoader.getSystemResource("core-site.xml"), hiveSite())
          .filter(Objects::nonNull)
          .forEach(files::addResource);
    }
    // Raw, since a user can SET the system properties that a value could refer to.
    Map<String, String> ceilings = new TreeMap<>();
    files.forEach(entry -> ceilings.put(entry.getKey(), entry.getValue()));
    ceilings.keySet().removeIf(key -> !key.startsWith(CEILING_PREFIX));
    return ceilings;
  }

  /** Null where there is no Hive, or it has no such file. */
  private static URL hiveSite() {
    try {
      return (URL)
          Class.forName("org.apache.hadoop.hive.conf.HiveConf")
              .getMethod("getHiveSiteLocation")
              .invoke(null);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  public static void loadLibrary(Configuration conf) throws IOException {
    NativeLibrary.load(temporaryFolder(conf));
  }

  private static String temporaryFolder(Configuration conf) {
    return NativeLibrary.temporaryFolder(conf == null ? null : conf.get(NativeLibrary.TMP_DIR));
  }

  /** Whether a key of a configuration is the site's, and no table's. */
  public static boolean owns(String key) {
    return key.startsWith(DEFAULT_PREFIX)
        || key.startsWith(CEILING_PREFIX)
        || key.equals(NativeLibrary.TMP_DIR);
  }

  /** The ceilings, and the defaults of the site and the session. */
  public static SortedMap<String, String> properties(Configuration conf) {
    SortedMap<String, String> properties = new TreeMap<>(CEILINGS);
    if (conf != null) {
      conf.getPropsWithPrefix(DEFAULT_PREFIX)
          .forEach((key, value) -> properties.put(DEFAULT_PREFIX + key, value));
    }
    return properties;
  }

  /** The table with its password and a folder to spool into. */
  public static TableSpec withAccess(TableSpec table, Configuration conf) throws IOException {
    return table.withAccess(
        Passwords.find(table.valueOf("decant.password.alias"), conf), temporaryFolder(conf));
  }
}
