package io.decant.hadoop;

import io.decant.bridge.Input;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.Method;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A file of which the planner reads a few pieces. A plain read of ABFS starts reading ahead, and
 * closing the stream meanwhile can corrupt other streams of the JVM (HADOOP-18521). Positioned
 * reads with this option start none.
 */
public final class PeekedInput extends Input {
  private static final String NO_READ_AHEAD = "fs.azure.buffered.pread.disable";

  private final FileSystem fileSystem;
  private final Path file;
  private FSDataInputStream stream;

  public PeekedInput(FileStatus file, Configuration conf) throws IOException {
    super(file.getPath().toString(), file.getLen(), file.getModificationTime());
    this.file = file.getPath();
    fileSystem = this.file.getFileSystem(conf);
  }

  /** The builder came with Hadoop 3.3, and we link against 3.1. */
  private FSDataInputStream open() throws IOException {
    try {
      Method openFile = FileSystem.class.getMethod("openFile", Path.class);
      Class<?> builderType = openFile.getReturnType();
      Object builder = openFile.invoke(fileSystem, file);
      builderType
          .getMethod("opt", String.class, String.class)
          .invoke(builder, NO_READ_AHEAD, "true");
      return (FSDataInputStream) ((Future<?>) builderType.getMethod("build").invoke(builder)).get();
    } catch (NoSuchMethodException e) {
      return fileSystem.open(file);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the query was cancelled");
    } catch (ReflectiveOperationException | ExecutionException e) {
      throw new IOException(
          file + ": the file system failed to open it: " + e.getCause(), e.getCause());
    }
  }

  @Override
  protected int read(long position, byte[] buffer, int offset, int length) throws IOException {
    if (stream == null) {
      stream = open();
    }
    return stream.read(position, buffer, offset, length);
  }

  /** Each split asks for itself, so the planner need not. */
  @Override
  protected boolean isAsListed(long listedSize, long listedTime) {
    return true;
  }

  @Override
  public void close() throws IOException {
    if (stream != null) {
      stream.close();
    }
  }
}
