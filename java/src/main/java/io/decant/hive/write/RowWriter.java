package io.decant.hive.write;

import io.decant.bridge.Batch;
import io.decant.bridge.NativeWriter;
import io.decant.bridge.TableSpec;
import io.decant.hadoop.Site;
import io.decant.hive.compat.Compactor;
import io.decant.hive.compat.TaskPath;
import io.decant.hive.table.Schema;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.Progressable;

/** Collects rows into batches for the native writer. */
public final class RowWriter implements FileSinkOperator.RecordWriter {
  // A task with dynamic partitions has many writers open, so their batches stay small.
  // Lanes of a power of two would all fall on the same lines of the processor's cache.
  private static final int MOST_ROWS = 504;
  private static final int MOST_CELLS = 16 << 10;
  private static final int MOST_BYTES = 256 << 10;

  private final Schema schema;
  private final int[] lanes;
  private final Batch batch;
  private final NativeWriter writer;
  private final OutputFile file;
  private StructObjectInspector inspector;
  private StructField[] fields;
  private CellWriter[] columns;
  private boolean ended;

  public RowWriter(
      JobConf job, Path path, boolean isCompressed, Properties table, Progressable progress)
      throws IOException {
    Compactor.refuseCopy(table);
    TableSettings settings = TableSettings.of(table, job);
    TableSpec spec = settings.spec();
    schema = settings.schema;
    writer =
        new NativeWriter(
            Site.withAccess(spec, job), OutputFile.memberName(table.getProperty("name"), path));
    try {
      lanes = writer.lanes();
      int laneCount = Math.max(lanes[schema.size()], 1);
      batch = Batch.withRoom(Math.max(1, Math.min(MOST_ROWS, MOST_CELLS / laneCount)), laneCount);
      boolean usesHadoopCodec = isCompressed && spec.valueOf("decant.compression") == null;
      file =
          new OutputFile(
              job, spec, new TaskPath(path, job), writer.extension(), usesHadoopCodec, progress);
    } catch (IOException | RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  @Override
  public void write(Writable writable) throws IOException {
    OutputRow row = (OutputRow) writable;
    if (row.inspector != inspector) {
      adopt(row.inspector);
    }
    for (int i = 0; i < columns.length; i++) {
      if (lanes[i] >= 0) {
        columns[i].write(
            inspector.getStructFieldData(row.value, fields[i]),
            batch,
            lanes[i] * batch.stride + batch.rows);
      }
    }
    if (++batch.rows == batch.stride || batch.byteCount + 8L * batch.tapeCount > MOST_BYTES) {
      flush(false);
    }
  }

  private void adopt(StructObjectInspector rowInspector) throws IOException {
    List<? extends StructField> given = rowInspector.getAllStructFieldRefs();
    if (given.size() != schema.size()) {
      throw new IOException(
          "a row has " + given.size() + " columns, but the table has " + schema.size());
    }
    inspector = rowInspector;
    fields = given.toArray(new StructField[0]);
    columns = new CellWriter[fields.length];
    for (int i = 0; i < fields.length; i++) {
      columns[i] = new CellWriter(schema.types.get(i), fields[i].getFieldObjectInspector());
    }
  }

  private void flush(boolean last) throws IOException {
    try {
      file.write(writer.write(batch));
      batch.clear();
      if (last) {
        file.write(writer.finish());
        file.commit();
      }
    } catch (IOException | RuntimeException e) {
      writer.close();
      file.discard();
      throw e;
    }
  }

  @Override
  public void close(boolean abort) throws IOException {
    if (abort) {
      writer.close();
      file.discard();
    } else if (!ended) {
      flush(true);
      ended = true;
    }
  }
}
