package io.decant.hive;

import io.decant.hive.read.DecantSplit;
import io.decant.hive.read.LineReader;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/** Unwraps and decodes files, and hands their lines to any other SerDe. */
public final class DecantLineInputFormat extends SplittingInputFormat<LongWritable, Text> {
  @Override
  boolean readsWholeLines() {
    return true;
  }

  @Override
  RecordReader<LongWritable, Text> open(
      DecantSplit split, TableSettings table, JobConf job, Reporter reporter) throws IOException {
    return new LineReader(split, table, job, reporter);
  }
}
