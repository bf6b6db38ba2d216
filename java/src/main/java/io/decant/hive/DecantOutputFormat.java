package io.decant.hive;

import io.decant.hive.compat.Sessions;
import io.decant.hive.write.OutputRow;
import io.decant.hive.write.RowWriter;
import java.io.IOException;
import java.util.Properties;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.io.HiveOutputFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordWriter;
import org.apache.hadoop.util.Progressable;

/** Writes the rows of {@link DecantSerDe} in the table's dialect, charset and compression. */
public final class DecantOutputFormat implements HiveOutputFormat<NullWritable, Writable> {
  static {
    Sessions.prepare();
  }

  public DecantOutputFormat() {}

  @Override
  public FileSinkOperator.RecordWriter getHiveRecordWriter(
      JobConf job,
      Path path,
      Class<? extends Writable> valueClass,
      boolean isCompressed,
      Properties table,
      Progressable progress)
      throws IOException {
    HiveOutputFormat<?, ?> current = Sessions.<HiveOutputFormat<?, ?>>current(this, job);
    if (current != this) {
      return current.getHiveRecordWriter(job, path, valueClass, isCompressed, table, progress);
    }
    if (valueClass == OutputRow.class) {
      return new RowWriter(job, path, isCompressed, table, progress);
    }
    // Hive stands an empty file in for an empty partition, whether or not the table can be written.
    path.getFileSystem(job).create(path).close();
    return new FileSinkOperator.RecordWriter() {
      @Override
      public void write(Writable row) throws IOException {
        if (!path.getName().equals("emptyFile")) {
          throw new IOException(
              "DecantOutputFormat writes only the rows of " + DecantSerDe.class.getName());
        }
      }

      @Override
      public void close(boolean abort) {}
    };
  }

  @Override
  public RecordWriter<NullWritable, Writable> getRecordWriter(
      FileSystem ignored, JobConf job, String name, Progressable progress) throws IOException {
    throw new IOException("DecantOutputFormat works only inside Hive, which tells it the table");
  }

  @Override
  public void checkOutputSpecs(FileSystem ignored, JobConf job) {}
}
