package io.decant.hive.read;

import io.decant.hive.compat.FetchJob;
import io.decant.hive.compat.HCatalogJob;
import io.decant.hive.compat.QueryPlan;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.mapred.JobConf;

/** Finds the table that a file belongs to: in the plan, in HCatalog's job, or in a fetch's. */
public final class Tables {
  /** A task's splits mostly belong to one table, which is then worked out once. */
  private static final Map<JobConf, TableSettings> LAST_OF_JOB =
      Collections.synchronizedMap(new WeakHashMap<>());

  final QueryPlan plan;
  private final JobConf job;
  private final Map<PartitionDesc, TableSettings> planned = new IdentityHashMap<>();
  private TableSettings unplanned;

  Tables(JobConf job) throws IOException {
    this.job = job;
    plan = new QueryPlan(job);
  }

  /** A split carries only its table's fingerprint, since a table can have very many. */
  public static TableSettings of(DecantSplit split, JobConf job) throws IOException {
    TableSettings partition =
        QueryPlan.isIn(job) ? null : FetchJob.partitionOf(split.getPath(), job);
    if (partition != null) {
      if (partition.fingerprint != split.fingerprint) {
        split.undoCut();
      }
      return partition;
    }
    TableSettings table = LAST_OF_JOB.get(job);
    if (table == null || table.fingerprint != split.fingerprint) {
      table = new Tables(job).of(split.getPath());
      LAST_OF_JOB.put(job, table);
    }
    if (table.fingerprint != split.fingerprint) {
      throw new IOException(
          split.getPath()
              + ": its task sees other properties than it was planned with. If the job sets a table"
              + " property, set decant.default.<property> instead");
    }
    return table;
  }

  TableSettings of(Path file) throws IOException {
    PartitionDesc partition = plan.partitionOf(file);
    if (partition != null) {
      return of(partition);
    }
    if (unplanned == null) {
      unplanned = HCatalogJob.isIn(job) ? HCatalogJob.settings(job) : FetchJob.settings(job);
    }
    return unplanned;
  }

  private TableSettings of(PartitionDesc partition) throws IOException {
    if (!planned.containsKey(partition)) {
      Properties table = partition.getTableDesc().getProperties();
      Properties own = partition.getProperties();
      planned.put(
          partition,
          own == null ? TableSettings.of(table, job) : TableSettings.of(table, own, job));
    }
    return planned.get(partition);
  }
}
