package io.decant.hive.compat;

import org.apache.hadoop.hive.ql.exec.vector.VectorizedSupport;
import org.apache.hive.common.util.HiveVersionInfo;

/**
 * Whether Hive may get a DECIMAL as a long. In Hive 3.1 each cast of one to another scale gives a
 * wrong value without an error, so that 824.14 becomes 8.2414 ({@code VectorizationContext}). Hive
 * 4.0 is right. Tested on both.
 */
public final class Decimal64 {
  private Decimal64() {}

  /** A version that we cannot read is not trusted. */
  static boolean isSound() {
    return HiveVersionInfo.getVersion().matches("([4-9]|[1-9]\\d)\\..*");
  }

  public static VectorizedSupport.Support[] features() {
    return isSound()
        ? new VectorizedSupport.Support[] {VectorizedSupport.Support.DECIMAL_64}
        : new VectorizedSupport.Support[0];
  }
}
