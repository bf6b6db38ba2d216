package io.decant.hive.compat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.ExplainTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.optimizer.physical.Vectorizer;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExplainWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.mapred.InputFormat;

/**
 * Vectorizes the scans of a format that came with ADD JAR. Tested on Hive 3.1 and 4.0, on Tez.
 *
 * <p>Hive looks a format up in its own class loader, and takes one that it cannot find for excluded
 * ({@code Vectorizer.isInputFormatExcluded}). So its vectorizer runs once more on each such scan
 * alone, with ORC's format standing in. It checks all else as usual, and leaves a scan as it is if
 * anything stands against it.
 */
public final class StandInVectorizer {
  private final HiveConf session;
  private final String format;

  public StandInVectorizer(Configuration session, String format) {
    this.session = (HiveConf) session;
    this.format = format;
  }

  public void vectorize(List<? extends Task<?>> roots) throws IOException, SemanticException {
    Deque<Task<?>> waiting = new ArrayDeque<>(roots);
    Set<Task<?>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    while (!waiting.isEmpty()) {
      Task<?> task = waiting.pop();
      if (seen.add(task)) {
        waiting.addAll(tasksAfter(task));
        for (BaseWork work :
            task instanceof TezTask
                ? ((TezTask) task).getWork().getAllWork()
                : Collections.<BaseWork>emptyList()) {
          if (work instanceof MapWork && !work.getVectorMode()) {
            vectorize((MapWork) work);
          }
        }
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static List<? extends Task<?>> tasksAfter(Task<?> task) throws IOException {
    try {
      // The getter returns an ArrayList in Hive 3 and a List in Hive 4.
      Object after =
          task instanceof ExplainTask
              ? ExplainWork.class.getMethod("getRootTasks").invoke(task.getWork())
              : task.getDependentTasks();
      return after == null ? Collections.emptyList() : (List<Task<?>>) after;
    } catch (ReflectiveOperationException e) {
      throw new IOException("Decant cannot read the plan of this version of Hive", e);
    }
  }

  private void vectorize(MapWork scan) throws IOException, SemanticException {
    Collection<PartitionDesc> partitions =
        QueryPlan.<Path, PartitionDesc>mapOf(scan, "getPathToPartitionInfo").values();
    if (partitions.isEmpty()
        || !partitions.stream()
            .allMatch(partition -> format.equals(partition.getInputFileFormatClassName()))) {
      return;
    }
    // Its type is raw in Hive's own signature.
    @SuppressWarnings("rawtypes")
    Class<? extends InputFormat> real = partitions.iterator().next().getInputFileFormatClass();
    HiveConf conf = new HiveConf(session);
    if (!Decimal64.isSound()) {
      conf.set("hive.vectorized.input.format.supports.enabled", "");
    }
    TezWork alone = new TezWork("decant", conf);
    alone.add(scan);
    TezTask task = new TezTask();
    task.setWork(alone);
    partitions.forEach(partition -> partition.setInputFileFormatClass(OrcInputFormat.class));
    try {
      new Vectorizer()
          .resolve(
              new PhysicalContext(
                  conf,
                  null,
                  new Context(conf),
                  new ArrayList<>(Collections.singleton(task)),
                  null));
    } finally {
      partitions.forEach(partition -> partition.setInputFileFormatClass(real));
    }
  }
}
