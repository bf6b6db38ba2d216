package io.decant.hive.compat;

import io.decant.bridge.Batch;
import io.decant.bridge.Input;
import io.decant.bridge.NativeReader;
import io.decant.hadoop.HadoopInput;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.mapred.Reporter;

/**
 * A fetch passes over a folder whose files all have no bytes, without asking its input format
 * ({@code FetchOperator.getNextPath}). Such a file may be a cut transfer, so the SerDe has it read
 * when the fetch starts. It is not told of partitions by then. Tested on Hive 3.1 and 4.0.
 */
public final class EmptyFolder {
  private EmptyFolder() {}

  public static void readInFetch(String location, TableSettings table, Configuration job)
      throws IOException {
    if (location == null
        || !Callers.include(frame -> Callers.shortName(frame).equals("FetchOperator.initialize"))) {
      return;
    }
    for (FileStatus file : filesIfAllAreEmpty(new Path(location), job)) {
      Input input =
          new HadoopInput(file.getPath(), 0, file.getModificationTime(), job, Reporter.NULL);
      try (NativeReader reader =
          new NativeReader(table.spec(), input, new byte[0], new boolean[table.schema.size()], 1)) {
        reader.read(new Batch());
      } catch (IOException e) {
        // Hive 4 would swallow a SerDeException here, and then trip over the SerDe.
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
  }

  private static List<FileStatus> filesIfAllAreEmpty(Path folder, Configuration job)
      throws IOException {
    List<FileStatus> empty = new ArrayList<>();
    FileSystem fileSystem = folder.getFileSystem(job);
    if (!fileSystem.exists(folder)) {
      return empty;
    }
    for (RemoteIterator<FileStatus> files = fileSystem.listStatusIterator(folder);
        files.hasNext(); ) {
      FileStatus file = files.next();
      if (!FileUtils.HIDDEN_FILES_PATH_FILTER.accept(file.getPath())) {
        continue;
      }
      if (file.isDirectory() || file.getLen() > 0) {
        return new ArrayList<>();
      }
      empty.add(file);
    }
    return empty;
  }
}
