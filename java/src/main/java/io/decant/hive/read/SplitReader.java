package io.decant.hive.read;

import io.decant.bridge.Batch;
import io.decant.bridge.NativeLibrary;
import io.decant.bridge.NativeReader;
import io.decant.bridge.TableSpec;
import io.decant.hadoop.HadoopInput;
import io.decant.hadoop.Site;
import io.decant.hive.compat.FileFilters;
import io.decant.hive.compat.QueryPlan;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the readers of rows, vectors and lines share: the batches of one split. */
abstract class SplitReader<K, V> implements RecordReader<K, V> {
  /** Lanes of Hive's 1,024 rows would all fall on the same lines of the processor's cache. */
  static final int BATCH_ROWS = 1016;

  /** Each split of a file has this many positions to itself. */
  private static final long POSITIONS = 1L << 40;

  private static final Logger LOG = LoggerFactory.getLogger(SplitReader.class);

  final DecantSplit split;
  final Batch batch = new Batch();

  /** Each column's first lane or -1. They are known once a batch has been read. */
  int[] lanes;

  private final TableSpec table;
  private final boolean[] selected;
  private final JobConf job;
  private final Reporter reporter;
  private volatile HadoopInput input;
  private NativeReader reader;
  private volatile boolean closed;
  private boolean hasCounted;
  private long position;

  /** About how many of the file's bytes a row takes. */
  private long rowLength = 1;

  SplitReader(
      DecantSplit split, TableSpec table, boolean[] selected, JobConf job, Reporter reporter) {
    this.split = split;
    this.table = table;
    this.selected = selected;
    this.job = job;
    this.reporter = reporter == null ? Reporter.NULL : reporter;
    position = split.number * POSITIONS + 1;
  }

  /**
   * Fills the batch, or returns false at the end. The first call opens the file and fixes the batch
   * size.
   */
  final boolean readBatch(int mostRows) throws IOException {
    batch.clear();
    if (split.readsNothing() || !open(mostRows).read(batch)) {
      return false;
    }
    double packing = Math.min(1.0, (double) split.getLength() / split.getColumnarProjectionSize());
    rowLength = Math.max(1, (long) (packing * batch.textLength / batch.rows));
    return true;
  }

  private synchronized NativeReader open(int mostRows) throws IOException {
    if (reader == null) {
      forwardLog();
      TableSpec opened = Site.withAccess(table, job);
      input = new HadoopInput(split.getPath(), split.fileSize, split.modified, job, reporter);
      // Only now, since a close that came earlier found no input to abandon.
      if (closed) {
        throw new IOException(split.getPath() + ": the reader is closed");
      }
      if (table.hasColumn(FileFilters.MEMBER)) {
        input.filterMembers(new FileFilters(new QueryPlan(job), job).ofMembers(split.getPath()));
      }
      reader = new NativeReader(opened, input, split.part, selected, mostRows);
      lanes = reader.lanes();
    }
    return reader;
  }

  private static void forwardLog() throws IOException {
    for (String record : NativeLibrary.drainLog(LOG.isDebugEnabled())) {
      if (record.startsWith("DEBUG")) {
        LOG.debug("{}", record);
      } else {
        LOG.error("{}", record);
      }
    }
  }

  /** Each call that gives rows must move the position. */
  final void moveOn(int rows) {
    position += rows * rowLength;
  }

  /**
   * Hive makes BLOCK__OFFSET__INSIDE__FILE of this, so it is distinct and rising within a file. A
   * fetch ends a sample by it, so it grows as the file's bytes do. At zero, a task would skip a
   * header.
   */
  @Override
  public final long getPos() {
    return position;
  }

  @Override
  public final float getProgress() {
    long done = input == null ? 0 : input.position() - split.getStart();
    return Math.max(0f, Math.min(1f, (float) done / Math.max(split.getLength(), 1)));
  }

  @Override
  public final void close() throws IOException {
    closed = true;
    // An open that waits for memory holds the lock, and this ends the wait.
    if (input != null) {
      input.abandon();
    }
    closeReader();
  }

  private synchronized void closeReader() throws IOException {
    if (reader != null && !hasCounted) {
      hasCounted = true;
      reader.close();
      for (NativeReader.Count count : NativeReader.Count.values()) {
        reporter.incrCounter("Decant", count.name(), reader.count(count));
      }
      forwardLog();
    }
  }
}
