package io.decant.hive.write;

import io.decant.bridge.TableSpec;
import io.decant.hive.compat.TaskPath;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.ReflectionUtils;

/** One file of a task's output: it ends up whole and with its extension, or not at all. */
final class OutputFile {
  /** With Hadoop's default of 4 KiB, system calls take a fifth of the time. */
  private static final int LEAST_BUFFER = 64 << 10;

  private static final List<String> READABLE_CODECS =
      Arrays.asList(".gz", ".bz2", ".deflate", ".snappy", ".lz4", ".zst");

  private final FileSystem fileSystem;
  private final Path finalPath;
  private final OutputStream raw;
  private OutputStream stream;
  private Path path;

  OutputFile(
      JobConf job,
      TableSpec table,
      TaskPath taskPath,
      String extension,
      boolean usesHadoopCodec,
      Progressable progress)
      throws IOException {
    CompressionCodec codec =
        usesHadoopCodec
            ? ReflectionUtils.newInstance(
                FileOutputFormat.getOutputCompressorClass(job, DefaultCodec.class), job)
            : null;
    if (codec != null && !READABLE_CODECS.contains(codec.getDefaultExtension())) {
      throw new IOException(
          "Decant could not read back what "
              + codec.getClass().getName()
              + " writes. Set decant.compression");
    }
    this.finalPath =
        taskPath.extend(extension + (codec == null ? "" : codec.getDefaultExtension()));
    String name = TaskPath.finalName(finalPath);
    if (table.skippedFiles(new String[] {name})[0]) {
      throw new IOException(
          "decant.files would not match the written file "
              + name
              + ". Remove it, or write to another table");
    }
    this.path = taskPath.path;
    this.fileSystem = path.getFileSystem(job);
    this.raw =
        fileSystem.create(
            path, true, Math.max(job.getInt("io.file.buffer.size", 0), LEAST_BUFFER), progress);
    try {
      this.stream = codec == null ? raw : codec.createOutputStream(raw);
    } catch (IOException | RuntimeException e) {
      discard();
      throw e;
    }
  }

  /**
   * The name of a zip's member, such as {@code orders_000000_0}. Tables' names are safe in any file
   * system.
   */
  static String memberName(String table, Path path) {
    String task = TaskPath.finalName(path);
    return (table == null
            ? ""
            : table.substring(table.lastIndexOf('.') + 1).replaceAll("\\W", "_") + "_")
        + task;
  }

  void write(byte[] bytes) throws IOException {
    try {
      stream.write(bytes);
    } catch (IOException | FSError e) {
      throw failure(e);
    }
  }

  void commit() throws IOException {
    try {
      stream.close();
      if (!finalPath.equals(path)) {
        fileSystem.mkdirs(finalPath.getParent());
        fileSystem.delete(finalPath, false);
        if (!fileSystem.rename(path, finalPath)) {
          throw new IOException("it cannot be moved to " + finalPath);
        }
        path = finalPath;
      }
    } catch (IOException | FSError e) {
      throw failure(e);
    }
  }

  /** Hadoop's local file system reports a full disk as an Error. */
  private IOException failure(Throwable cause) {
    return new IOException("cannot write " + path + ": " + cause.getMessage(), cause);
  }

  void discard() throws IOException {
    IOUtils.closeStream(stream);
    IOUtils.closeStream(raw);
    fileSystem.delete(path, false);
  }
}
