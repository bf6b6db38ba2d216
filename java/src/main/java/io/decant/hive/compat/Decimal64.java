package io.decant.hive.compat;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedSupport;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hive.common.util.HiveVersionInfo;

/**
 * Hive 3.1's vectorized map join throws a ClassCastException when it spills a DECIMAL that a format
 * has given as a long ({@code VectorMapJoinGenerateResultOperator.spillSerializeRow}). Only a
 * hybrid hash table spills, and Hive 4.0 does not throw. Tested on both.
 */
public final class Decimal64 {
  private Decimal64() {}

  private static boolean isSound(Configuration session) {
    boolean maySpill =
        session == null || session.getBoolean("hive.mapjoin.hybridgrace.hashtable", true);
    return !maySpill || !HiveVersionInfo.getVersion().startsWith("3.");
  }

  static boolean isSoundIn(MapWork scan, Configuration session) {
    return isSound(session)
        || scan.getAllOperators().stream().noneMatch(MapJoinOperator.class::isInstance);
  }

  /** Hive does not say for which scan it asks. */
  public static VectorizedSupport.Support[] features() {
    SessionState session = SessionState.get();
    return isSound(session == null ? null : session.getConf())
        ? new VectorizedSupport.Support[] {VectorizedSupport.Support.DECIMAL_64}
        : new VectorizedSupport.Support[0];
  }
}
