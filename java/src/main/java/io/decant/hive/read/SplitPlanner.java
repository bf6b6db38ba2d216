package io.decant.hive.read;

import io.decant.bridge.Part;
import io.decant.bridge.TableSpec;
import io.decant.hadoop.HadoopFiles;
import io.decant.hadoop.PeekedInput;
import io.decant.hadoop.Site;
import io.decant.hive.compat.FileFilters;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.parse.SplitSample;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;

/** Turns a job's files into splits. Only a file that is worth cutting is opened. */
public final class SplitPlanner {
  private static final String MIN_SIZE = "mapreduce.input.fileinputformat.split.minsize";
  private static final String MAX_SIZE = "mapreduce.input.fileinputformat.split.maxsize";
  private static final String FILES_DONE = "decant.files.done";
  private static final int THREADS = 16;

  /**
   * Only a maximum size cuts finer. This much text takes a tenth of a second to read, which is less
   * than it takes to start a task.
   */
  private static final long SMALLEST_GOAL = 100 << 20;

  /** A sample is made of whole splits, of which there are at most about so many to choose from. */
  private static final int SAMPLE_STEPS = 1000;

  private final JobConf job;
  private final boolean readsWholeLines;
  private final int wanted;
  private final Tables tables;

  public SplitPlanner(JobConf job, boolean readsWholeLines, int wanted) throws IOException {
    this.job = job;
    this.readsWholeLines = readsWholeLines;
    this.wanted = wanted;
    Site.loadLibrary(job);
    tables = new Tables(job);
    tables.plan.refuseSharedLocations();
  }

  public InputSplit[] plan(List<FileStatus> files) throws IOException {
    // Hive samples only the splits that it combines itself.
    Map<SplitSample, List<FileStatus>> ofSample = new LinkedHashMap<>();
    for (FileStatus file : wantedOf(files)) {
      ofSample
          .computeIfAbsent(tables.plan.sampleOf(file.getPath()), sample -> new ArrayList<>())
          .add(file);
    }
    List<DecantSplit> splits = new ArrayList<>();
    for (Map.Entry<SplitSample, List<FileStatus>> scan : ofSample.entrySet()) {
      splits.addAll(
          scan.getKey() == null
              ? splitsOf(scan.getValue(), Long.MAX_VALUE)
              : sampleOf(scan.getValue(), scan.getKey()));
    }
    return splits.toArray(new InputSplit[0]);
  }

  /**
   * Without those that their table or the query's filter leaves out. A reader would pass over them
   * too.
   */
  private List<FileStatus> wantedOf(List<FileStatus> files) throws IOException {
    FileFilters filters = new FileFilters(tables.plan, job);
    Map<TableSettings, List<FileStatus>> ofTable = new LinkedHashMap<>();
    for (FileStatus file : files) {
      // To another SerDe, decant_file is a column like any other.
      if (readsWholeLines || filters.accept(file.getPath())) {
        ofTable.computeIfAbsent(tables.of(file.getPath()), table -> new ArrayList<>()).add(file);
      }
    }
    List<FileStatus> kept = new ArrayList<>();
    for (Map.Entry<TableSettings, List<FileStatus>> table : ofTable.entrySet()) {
      String[] names =
          table.getValue().stream().map(file -> file.getPath().getName()).toArray(String[]::new);
      // Only a plan tells a partition's own properties in time.
      boolean[] skipped =
          tables.plan.exists()
              ? specOf(table.getKey()).skippedFiles(names)
              : new boolean[names.length];
      boolean[] done = doneOf(table.getValue(), specOf(table.getKey()));
      IntStream.range(0, names.length)
          .filter(at -> !skipped[at] && !done[at])
          .mapToObj(table.getValue()::get)
          .forEach(kept::add);
    }
    return kept;
  }

  private boolean[] doneOf(List<FileStatus> files, TableSpec table) throws IOException {
    String folder = table.valueOf(FILES_DONE);
    // An overwrite that was stopped can leave no folder, and the list only saves work.
    if (folder == null
        || folder.isEmpty()
        || !new Path(folder).getFileSystem(job).exists(new Path(folder))) {
      return new boolean[files.size()];
    }
    String[] paths = files.stream().map(file -> file.getPath().toString()).toArray(String[]::new);
    long[] modified = files.stream().mapToLong(FileStatus::getModificationTime).toArray();
    try (HadoopFiles lists = new HadoopFiles(job)) {
      return table.doneFiles(lists, folder, paths, modified);
    }
  }

  private TableSpec specOf(TableSettings table) {
    return readsWholeLines ? table.specOfLines() : table.spec();
  }

  private static long sizeOf(List<FileStatus> files) {
    return files.stream().mapToLong(FileStatus::getLen).sum();
  }

  private List<DecantSplit> sampleOf(List<FileStatus> files, SplitSample sample)
      throws IOException {
    long target = sample.getTargetSize(sizeOf(files));
    List<DecantSplit> splits =
        splitsOf(files, Math.max(target / 4, sizeOf(files) / SAMPLE_STEPS + 1));
    Collections.rotate(splits, -sample.getSeedNum());
    int count = 0;
    for (long taken = 0; count < splits.size() && (count == 0 || taken < target); count++) {
      taken += splits.get(count).getLength();
    }
    return splits.subList(0, count);
  }

  private List<DecantSplit> splitsOf(List<FileStatus> files, long largest) throws IOException {
    long goal = sizeOf(files) / Math.max(wanted, 1);
    // Its threads start only when a large file needs one.
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<List<DecantSplit>>> planned = new ArrayList<>();
      for (FileStatus file : files) {
        TableSettings table = tables.of(file.getPath());
        long size = Math.min(largest, splitSize(file, table, goal));
        Part whole = Part.whole(file.getPath().getName(), file.getLen());
        long cuttable = isSequential() ? whole.length : whole.unpackedSize;
        // A short rest gets no split of its own.
        if (cuttable - cuttable / 11 > size) {
          planned.add(pool.submit(() -> cut(file, table, size)));
        } else {
          planned.add(
              CompletableFuture.completedFuture(
                  Collections.singletonList(new DecantSplit(file, 0, whole, table))));
        }
      }
      List<DecantSplit> splits = new ArrayList<>();
      for (Future<List<DecantSplit>> future : planned) {
        splits.addAll(future.get());
      }
      return splits;
    } catch (ExecutionException e) {
      throw new IOException(e.getCause().getMessage(), e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the query was cancelled");
    } finally {
      pool.shutdownNow();
    }
  }

  /** A fetch reads its splits one after another, so cutting gains it nothing. */
  private boolean isSequential() {
    return wanted == 1 && !tables.plan.exists();
  }

  private long splitSize(FileStatus file, TableSettings table, long goal) throws IOException {
    long block = isSequential() || file.getBlockSize() <= 0 ? Long.MAX_VALUE : file.getBlockSize();
    long preferred = Math.max(Math.min(goal, block), SMALLEST_GOAL);
    long least = job.getLong(MIN_SIZE, 1);
    // Hive forbids splits of a table with a header or a footer, which it could not skip. We can.
    boolean isHivesVeto =
        least == Long.MAX_VALUE && table.hivesHeaderCount() + table.hivesFooterCount() > 0;
    return Math.max(
        isHivesVeto ? 1 : least, Math.min(preferred, job.getLong(MAX_SIZE, Long.MAX_VALUE)));
  }

  private List<DecantSplit> cut(FileStatus file, TableSettings table, long size)
      throws IOException {
    TableSpec spec = Site.withAccess(specOf(table), job);
    List<DecantSplit> splits = new ArrayList<>();
    try (PeekedInput input = new PeekedInput(file, job)) {
      for (Part part : spec.plan(input, size, !isSequential())) {
        splits.add(new DecantSplit(file, splits.size(), part, table));
      }
    }
    return splits;
  }
}
