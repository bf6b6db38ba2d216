package io.decant.hive.compat;

import org.apache.hadoop.hive.ql.exec.vector.VectorizedSupport;
import org.apache.hive.common.util.HiveVersionInfo;

/**
 * Hive 3.1's vectorized map join throws a ClassCastException when it spills a DECIMAL that a format
 * has given as a long ({@code VectorMapJoinGenerateResultOperator.spillSerializeRow}). Hive 4.0
 * does not. Tested on both.
 */
public final class Decimal64 {
  private Decimal64() {}

  static boolean isSound() {
    return !HiveVersionInfo.getVersion().startsWith("3.");
  }

  public static VectorizedSupport.Support[] features() {
    return isSound()
        ? new VectorizedSupport.Support[] {VectorizedSupport.Support.DECIMAL_64}
        : new VectorizedSupport.Support[0];
  }
}
