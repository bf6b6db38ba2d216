package io.decant.hive.read;

import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;

/**
 * Gives rows for Decant's SerDe.
 *
 * <p>We drop each member's header and footer, and an engine that sees the counts may drop as many
 * rows again. Whichever way it does that, it shows no dropped row to the SerDe. So the reader stays
 * on a row until the SerDe has taken it.
 */
public final class RowReader extends SplitReader<NullWritable, Writable> {
  final long fingerprint;

  /** The current row of the batch. */
  int row = -1;

  boolean isTaken = true;

  /** How often the engine may yet pass over a row. Negative if it has no reason to. */
  private int repeatsLeft;

  public RowReader(DecantSplit split, TableSettings table, JobConf job, Reporter reporter)
      throws IOException {
    super(split, table.spec(), projection(table.schema.size(), job), job, reporter);
    fingerprint = table.fingerprint;
    int skipped = table.hivesHeaderCount() + table.hivesFooterCount();
    repeatsLeft = skipped > 0 ? skipped : -1;
  }

  private static boolean[] projection(int columns, JobConf job) {
    boolean[] selected = new boolean[columns];
    Arrays.fill(selected, ColumnProjectionUtils.isReadAllColumns(job));
    ColumnProjectionUtils.getReadColumnIDs(job).stream()
        .filter(id -> id < columns)
        .forEach(id -> selected[id] = true);
    return selected;
  }

  @Override
  public boolean next(NullWritable key, Writable value) throws IOException {
    if (!isTaken && repeatsLeft >= 0) {
      repeat();
    } else if (++row >= batch.rows) {
      row = 0;
      if (!readBatch(BATCH_ROWS)) {
        isTaken = true;
        return false;
      }
    }
    isTaken = false;
    moveOn(1);
    // Storing a reference costs the collector's barrier, and this one rarely changes.
    if (((DecantRow) value).reader != this) {
      ((DecantRow) value).reader = this;
    }
    return true;
  }

  private void repeat() throws IOException {
    if (repeatsLeft == 0) {
      throw new IOException(
          split.getPath()
              + ": this engine skips more rows than Decant can account for. Replace the table's"
              + " skip.header.line.count and skip.footer.line.count by decant.header.count and"
              + " decant.footer.count");
    }
    repeatsLeft--;
  }

  @Override
  public NullWritable createKey() {
    return NullWritable.get();
  }

  @Override
  public Writable createValue() {
    DecantRow value = new DecantRow();
    value.reader = this;
    return value;
  }
}
