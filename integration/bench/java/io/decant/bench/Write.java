package io.decant.bench;

import io.decant.hive.DecantOutputFormat;
import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat;
import org.apache.hadoop.hive.ql.io.HiveOutputFormat;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/** Writes the table's first rows again and again, from memory to {@code ../written/orders}. */
final class Write implements Timer.Pass {
  /** Few enough to stay in the cache, as the row that an operator hands on does. */
  private static final int DISTINCT_ROWS = 1000;

  private static final int REPEATS = 1000;

  private final Scan scan;
  private final List<Object> rows = new ArrayList<>();
  private final ObjectInspector inspector;
  private final File target;

  Write(Scan scan) throws Exception {
    this.scan = scan;
    target =
        new File(
            FileInputFormat.getInputPaths(scan.job)[0].getParent().toUri().getPath(),
            "written/orders");
    AbstractSerDe serde = scan.serde();
    inspector =
        ObjectInspectorUtils.getStandardObjectInspector(
            serde.getObjectInspector(), ObjectInspectorCopyOption.WRITABLE);
    RecordReader<Object, Writable> reader = scan.open();
    for (Writable value = reader.createValue();
        rows.size() < DISTINCT_ROWS && reader.next(reader.createKey(), value); ) {
      rows.add(
          ObjectInspectorUtils.copyToStandardObject(
              serde.deserialize(value),
              serde.getObjectInspector(),
              ObjectInspectorCopyOption.WRITABLE));
    }
    reader.close();
  }

  /** Gives the number of rows and the size of the file. */
  @Override
  public long[] run() throws Exception {
    Files.deleteIfExists(target.toPath());
    AbstractSerDe serde = scan.serde();
    HiveOutputFormat<?, ?> format =
        scan.isDecant ? new DecantOutputFormat() : new HiveIgnoreKeyTextOutputFormat<>();
    FileSinkOperator.RecordWriter writer =
        format.getHiveRecordWriter(
            scan.job,
            new Path(target.getPath()),
            serde.getSerializedClass(),
            false,
            scan.table,
            Reporter.NULL);
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      for (Object row : rows) {
        writer.write(serde.serialize(row, inspector));
      }
    }
    writer.close(false);
    return new long[] {(long) REPEATS * rows.size(), target.length()};
  }
}
