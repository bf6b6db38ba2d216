package io.decant.hive;

import io.decant.hadoop.Site;
import io.decant.hive.compat.Compactor;
import io.decant.hive.compat.Sessions;
import io.decant.hive.read.DecantSplit;
import io.decant.hive.read.SplitPlanner;
import io.decant.hive.read.Tables;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobConfigurable;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/**
 * What both input formats share. Hive shares one instance among all tables and threads, so it has
 * no state. It is no TextInputFormat, whose splits and headers Hive would take over.
 */
abstract class SplittingInputFormat<K, V> extends FileInputFormat<K, V>
    implements JobConfigurable, CombineHiveInputFormat.AvoidSplitCombination {
  private static final String IGNORE_FOLDERS =
      "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs";

  static {
    Sessions.prepare();
  }

  abstract boolean readsWholeLines();

  abstract RecordReader<K, V> open(
      DecantSplit split, TableSettings table, JobConf job, Reporter reporter) throws IOException;

  /** Being configurable keeps a fetch from reusing the instance of a session that has ended. */
  @Override
  public final void configure(JobConf job) {}

  /** Combining would cut archives at any byte. */
  @Override
  public final boolean shouldSkipCombine(Path path, Configuration conf) {
    return true;
  }

  @Override
  public final InputSplit[] getSplits(JobConf job, int wanted) throws IOException {
    InputFormat<K, V> current = Sessions.<InputFormat<K, V>>current(this, job);
    if (current != this) {
      return current.getSplits(job, wanted);
    }
    Compactor.refuseReading(job);
    return new SplitPlanner(job, readsWholeLines(), wanted).plan(listFiles(job));
  }

  @Override
  public final RecordReader<K, V> getRecordReader(InputSplit given, JobConf job, Reporter reporter)
      throws IOException {
    InputFormat<K, V> current = Sessions.<InputFormat<K, V>>current(this, job);
    if (current != this) {
      return current.getRecordReader(given, job, reporter);
    }
    Site.loadLibrary(job);
    DecantSplit split = DecantSplit.of((FileSplit) given, job);
    return open(split, Tables.of(split, job), job, reporter);
  }

  private List<FileStatus> listFiles(JobConf job) throws IOException {
    List<FileStatus> files = new ArrayList<>();
    for (FileStatus file : listStatus(job)) {
      if (!file.isDirectory()) {
        files.add(file);
      } else if (!job.getBoolean(IGNORE_FOLDERS, false)) {
        throw new IOException(
            file.getPath()
                + " is a folder. To read the files in it, set "
                + INPUT_DIR_RECURSIVE
                + " to true; to pass over it, "
                + IGNORE_FOLDERS);
      }
    }
    Collections.sort(files);
    return files;
  }
}
