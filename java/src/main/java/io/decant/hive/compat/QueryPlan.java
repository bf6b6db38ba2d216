package io.decant.hive.compat;

import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.SMBMapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.parse.SplitSample;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.mapred.JobConf;

/**
 * What a task's {@code MapWork} says of its files. A task's configuration mixes the properties of
 * all its tables, the one it writes included, so they come from here wherever there is a plan.
 * Tested on Hive 3.1 and 4.0.
 */
public final class QueryPlan {
  private final JobConf job;
  private final MapWork work;
  private final Map<Path, PartitionDesc> partitions;
  private final Map<Path, PartitionDesc> sideInputs = new HashMap<>();

  public QueryPlan(JobConf job) throws IOException {
    this.job = job;
    work = mapWork(job);
    partitions = mapOf(work, "getPathToPartitionInfo");
    if (work != null) {
      work.getAllOperators().forEach(this::addSideInputs);
    }
  }

  public static boolean isIn(Configuration job) {
    return job.getBoolean(Utilities.HAS_MAP_WORK, false);
  }

  /** The work of this task, or null in a fetch. */
  private static MapWork mapWork(JobConf job) {
    if (!isIn(job)) {
      return null;
    }
    BaseWork merged =
        "tez".equals(job.get("hive.execution.engine")) ? Utilities.getMergeWork(job) : null;
    return merged instanceof MapWork ? (MapWork) merged : Utilities.getMapWork(job);
  }

  /** Spark's Hive has neither a plan nor the two methods that this goes on to call. */
  public static boolean wantsVectors(JobConf job) {
    return mapWork(job) != null
        && Utilities.getIsVectorized(job)
        && Utilities.getVectorizedRowBatchCtx(job) != null;
  }

  public boolean exists() {
    return work != null;
  }

  /**
   * These getters return a LinkedHashMap in Hive 3 and a Map in Hive 4, so no call links on both.
   */
  @SuppressWarnings("unchecked")
  static <K, V> Map<K, V> mapOf(MapWork work, String getter) throws IOException {
    try {
      Map<K, V> map =
          work == null ? null : (Map<K, V>) MapWork.class.getMethod(getter).invoke(work);
      return map == null ? Collections.emptyMap() : map;
    } catch (ReflectiveOperationException e) {
      throw new IOException("Decant cannot read the plan of this version of Hive", e);
    }
  }

  /** A sort-merge join on MapReduce fetches its other tables inside the task. */
  private void addSideInputs(Operator<?> operator) {
    MapredLocalWork local =
        operator instanceof SMBMapJoinOperator
            ? ((SMBMapJoinOperator) operator).getConf().getLocalWork()
            : null;
    if (local == null) {
      return;
    }
    for (FetchWork fetch : local.getAliasToFetchWork().values()) {
      List<Path> folders = fetch.getPathLists();
      for (int i = 0; i < folders.size(); i++) {
        sideInputs.putIfAbsent(
            folders.get(i),
            fetch.isPartitioned()
                ? fetch.getPartDesc().get(i)
                : new PartitionDesc(fetch.getTblDesc(), null));
      }
    }
  }

  /** The value for the file's own path or the nearest folder above it, or null. */
  private static <V> V enclosing(Path file, Map<Path, V> ofPath) {
    for (Path path = file; path != null && !ofPath.isEmpty(); path = path.getParent()) {
      V value =
          ofPath.containsKey(path)
              ? ofPath.get(path)
              : ofPath.get(Path.getPathWithoutSchemeAndAuthority(path));
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  /** Null if the plan does not know the file. */
  public PartitionDesc partitionOf(Path file) {
    PartitionDesc scanned = enclosing(file, partitions);
    return scanned != null ? scanned : enclosing(file, sideInputs);
  }

  /** The tables that the task reads. */
  Set<TableDesc> tables() {
    return Stream.concat(partitions.values().stream(), sideInputs.values().stream())
        .map(PartitionDesc::getTableDesc)
        .collect(Collectors.toSet());
  }

  /** The alias of the only scan that reads the file, or null. */
  private String aliasOf(Path file) throws IOException {
    List<String> aliases =
        enclosing(file, QueryPlan.<Path, List<String>>mapOf(work, "getPathToAliases"));
    return aliases == null || aliases.size() != 1 ? null : aliases.get(0);
  }

  /** The condition that all of the file's rows go to first, or null. */
  ExprNodeDesc filterOf(Path file) throws IOException {
    Map<String, Operator<?>> scans = mapOf(work, "getAliasToWork");
    Operator<?> scan = scans.get(aliasOf(file));
    Object next =
        scan != null && scan.getNumChild() == 1 ? scan.getChildOperators().get(0).getConf() : null;
    return next instanceof FilterDesc ? ((FilterDesc) next).getPredicate() : null;
  }

  /** The TABLESAMPLE of the only scan that reads the file, or null. */
  public SplitSample sampleOf(Path file) throws IOException {
    Map<String, SplitSample> samples = mapOf(work, "getNameToSplitSample");
    SplitSample sample = samples.isEmpty() ? null : samples.get(aliasOf(file));
    // Hive itself stops after so many ROWS.
    return sample == null || sample.getRowCount() != null ? null : sample;
  }

  /**
   * A MapReduce job has one definition for each location, and would read all its tables by that.
   */
  public void refuseSharedLocations() throws IOException {
    Map<Path, List<String>> aliases = mapOf(work, "getPathToAliases");
    Map<String, PartitionDesc> scanOfAlias = mapOf(work, "getAliasToPartnInfo");
    for (Map.Entry<Path, List<String>> scans : aliases.entrySet()) {
      if (scans.getValue().size() > 1 && countDefinitions(scans.getValue(), scanOfAlias) > 1) {
        throw new IOException(
            "MapReduce cannot read two different tables at one location, "
                + scans.getKey()
                + ", in one job. Set hive.execution.engine to tez, or copy one table first");
      }
    }
  }

  private int countDefinitions(List<String> aliases, Map<String, PartitionDesc> scanOfAlias)
      throws IOException {
    Set<Long> fingerprints = new HashSet<>();
    for (String alias : aliases) {
      PartitionDesc scanned = scanOfAlias.get(alias);
      if (scanned != null && scanned.getInputFileFormatClassName().startsWith("io.decant.")) {
        fingerprints.add(TableSettings.of(scanned.getTableDesc().getProperties(), job).fingerprint);
      }
    }
    return fingerprints.size();
  }
}
