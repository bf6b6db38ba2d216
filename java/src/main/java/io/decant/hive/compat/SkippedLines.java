package io.decant.hive.compat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.mapred.JobConf;

/** For the codecs, which are not told the file that they read, let alone its table. */
public final class SkippedLines {
  private SkippedLines() {}

  /** For each key, the count that all of the task's tables have, or -1 if they differ. */
  public static int[] inPlan(Configuration task, String... keys) throws IOException {
    Set<TableDesc> tables = new QueryPlan(new JobConf(task)).tables();
    return Arrays.stream(keys)
        .mapToInt(
            key -> {
              Set<String> counts =
                  tables.stream()
                      .map(table -> table.getProperties().getProperty(key, "0"))
                      .collect(Collectors.toSet());
              return counts.size() == 1 ? Integer.parseInt(counts.iterator().next()) : -1;
            })
        .toArray();
  }
}
