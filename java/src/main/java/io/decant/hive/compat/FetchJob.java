package io.decant.hive.compat;

import io.decant.hadoop.Site;
import io.decant.hive.table.Schema;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.metadata.VirtualColumn;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.mapred.JobConf;

/**
 * The table of a job that has no plan: a fetch's, or Spark's. Tested on Hive 3.1 and 4.0, and
 * Spark.
 *
 * <p>Such a job has a copy of the table's properties ({@code
 * Utilities.copyTableJobPropertiesToConf}), but a poor one: whatever the session has SET wins, and
 * column names are joined by commas. A fetch first shows the real ones to the SerDe, together with
 * the same job ({@code FetchOperator.initialize}), so ours leaves them here.
 */
public final class FetchJob {
  /** By the table's name. */
  private static final Map<Configuration, Map<String, Shown>> SHOWN = new WeakHashMap<>();

  private static final class Shown {
    TableSettings table;

    /** A fetch reads one partition after another, and shows each once it has planned its splits. */
    TableSettings partition;

    String partitionFolder;
  }

  private FetchJob() {}

  /**
   * A session's own configuration is no job, and lives on while its tables change. The location is
   * a partition's, or null.
   */
  public static synchronized void remember(
      Configuration conf, TableSettings settings, String location) {
    if (!(conf instanceof JobConf)) {
      return;
    }
    Shown shown =
        SHOWN
            .computeIfAbsent(conf, job -> new HashMap<>())
            .computeIfAbsent(settings.name, name -> new Shown());
    if (location == null) {
      shown.table = settings;
    } else {
      shown.partition = settings;
      shown.partitionFolder = new Path(location).toUri().getPath() + Path.SEPARATOR;
    }
  }

  private static synchronized Shown recall(Configuration job) {
    return SHOWN
        .getOrDefault(job, Collections.emptyMap())
        .getOrDefault(unescaped(job, "name"), new Shown());
  }

  /** Null unless the file lies in the partition that was shown last. */
  public static TableSettings partitionOf(Path file, Configuration job) {
    Shown shown = recall(job);
    return shown.partition != null && file.toUri().getPath().startsWith(shown.partitionFolder)
        ? shown.partition
        : null;
  }

  public static TableSettings settings(Configuration job) throws IOException {
    TableSettings shown = recall(job).table;
    if (shown != null) {
      return shown;
    }
    Set<String> keys = new HashSet<>();
    job.forEach(entry -> keys.add(entry.getKey()));
    keys.removeIf(Site::owns);
    UnaryOperator<String> values = key -> unescaped(job, key);
    TableSettings copied =
        new TableSettings(Schema.of(values, addedColumns(job)), keys, values, job);
    refuseSessionsValues(copied);
    return copied;
  }

  /** Of the three homes that this class has had, only this one is in every engine. */
  @SuppressWarnings("deprecation")
  private static String unescaped(Configuration job, String key) {
    return org.apache.commons.lang3.StringEscapeUtils.unescapeJava(job.getRaw(key));
  }

  /** Hive adds the partition columns and the virtual ones to the list. */
  private static Set<String> addedColumns(Configuration job) {
    Set<String> added = new HashSet<>(Arrays.asList(job.get("partition_columns", "").split("/")));
    for (VirtualColumn column : VirtualColumn.values()) {
      added.add(column.getName().toLowerCase(Locale.ROOT));
    }
    return added;
  }

  private static void refuseSessionsValues(TableSettings copied) throws IOException {
    SessionState session = SessionState.get();
    for (String key : copied.own.keySet()) {
      if (session != null && session.getConf().getRaw(key) != null) {
        throw new IOException(
            "the session or hive-site.xml sets "
                + key
                + ", which hides the table's own value from this query. Set"
                + " decant.default.<property> instead");
      }
    }
  }
}
