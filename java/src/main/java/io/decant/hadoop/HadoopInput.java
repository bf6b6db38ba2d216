package io.decant.hadoop;

import io.decant.bridge.Input;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Progressable;

/** A file of any Hadoop file system. It is opened once, at the first read. */
public final class HadoopInput extends Input {
  private final Path file;
  private final FileSystem fileSystem;
  private final Progressable progress;
  private FSDataInputStream stream;
  private volatile long position;

  public HadoopInput(Path file, long size, long modified, Configuration conf, Progressable progress)
      throws IOException {
    super(file.toString(), size, modified);
    this.file = file;
    this.fileSystem = file.getFileSystem(conf);
    this.progress = progress;
  }

  /** How far the last read came. */
  public long position() {
    return position;
  }

  @Override
  protected int read(long from, byte[] buffer, int offset, int length) throws IOException {
    if (stream == null) {
      stream = fileSystem.open(file);
    }
    // Azure's streams read ahead only for plain reads; a positioned one is a request of its own.
    if (from != position) {
      stream.seek(from);
    }
    int count = stream.read(buffer, offset, length);
    position = from + Math.max(count, 0);
    progress.progress();
    return count;
  }

  @Override
  protected boolean isAsListed(long listedSize, long listedTime) throws IOException {
    return has(fileSystem.getFileStatus(file), listedSize, listedTime);
  }

  /** Some stores give milliseconds in a listing, and whole seconds for one file. */
  private static boolean has(FileStatus status, long size, long time) {
    long now = status.getModificationTime();
    return status.getLen() == size
        && (now == time || now == time - time % 1000 || time == now - now % 1000);
  }

  @Override
  public void close() throws IOException {
    FSDataInputStream closing = stream;
    stream = null;
    if (closing != null) {
      closing.close();
    }
  }
}
