package io.decant.hive;

import io.decant.hive.compat.Decimal64;
import io.decant.hive.compat.QueryPlan;
import io.decant.hive.read.DecantSplit;
import io.decant.hive.read.RowReader;
import io.decant.hive.read.VectorReader;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedInputFormatInterface;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedSupport;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/**
 * Reads flat files in any wrapping, charset and dialect, as rows for {@link DecantSerDe} or as
 * vectors.
 */
public final class DecantInputFormat extends SplittingInputFormat<NullWritable, Writable>
    implements VectorizedInputFormatInterface {
  @Override
  boolean readsWholeLines() {
    return false;
  }

  @Override
  public VectorizedSupport.Support[] getSupportedFeatures() {
    return Decimal64.features();
  }

  @Override
  RecordReader<NullWritable, Writable> open(
      DecantSplit split, TableSettings table, JobConf job, Reporter reporter) throws IOException {
    // A table of another format can have a partition of ours.
    if (table.inputFormat.equals(getClass().getName())
        && !table.serde.equals(DecantSerDe.class.getName())) {
      throw new IOException(
          "DecantInputFormat works only with "
              + DecantSerDe.class.getName()
              + ". For "
              + table.serde
              + ", use "
              + DecantLineInputFormat.class.getName());
    }
    return QueryPlan.wantsVectors(job)
        ? new VectorReader(split, table, job, reporter)
        : new RowReader(split, table, job, reporter);
  }
}
