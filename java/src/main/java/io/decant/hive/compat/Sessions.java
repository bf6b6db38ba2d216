package io.decant.hive.compat;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * When HiveServer2 copies a plan ({@code SerializationUtilities.clonePlan}), it reuses classes by
 * name. A query can so get the input or output format of an earlier session, whose class loader is
 * closed and whose JAR may be another version. Tested on Hive 3.1 and 4.0.
 */
public final class Sessions {
  private Sessions() {}

  /** A format calls this as it loads, since a closed loader could not load this class later. */
  public static void prepare() {}

  /** The format itself, or a new one of the class that its name has in this job. */
  @SuppressWarnings("unchecked")
  public static <T> T current(T format, Configuration job) {
    Class<?> current = job.getClassByNameOrNull(format.getClass().getName());
    return current == null || current == format.getClass()
        ? format
        : (T) ReflectionUtils.newInstance(current, job);
  }
}
