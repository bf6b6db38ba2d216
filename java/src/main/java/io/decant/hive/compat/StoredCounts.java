package io.decant.hive.compat;

import java.io.IOException;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Hive answers {@code count(*)}, {@code min} and {@code max} of a managed table from its statistics
 * ({@code StatsOptimizer}). They outlive a change of the table's properties or the session's
 * defaults, and our rows do not. So that shortcut is turned off for each query that has such a
 * table. Tested on Hive 3.1 and 4.0.
 */
public final class StoredCounts {
  private StoredCounts() {}

  /**
   * While it compiles a query, Hive sets the SerDe up with the session's configuration and not the
   * query's.
   */
  public static void distrust(Properties table, Configuration conf) throws IOException {
    SessionState session = SessionState.get();
    if (session == null
        || conf != session.getConf()
        || Boolean.parseBoolean(table.getProperty("EXTERNAL"))) {
      return;
    }
    try {
      Configuration query = Hive.get(false).getConf();
      if (query != conf) {
        query.setBoolean("hive.compute.query.using.stats", false);
      }
    } catch (HiveException e) {
      throw new IOException("Decant cannot find the query in this version of Hive", e);
    }
  }
}
