package io.decant.integration;

import java.io.File;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Local files under {@code probe:///}, standing in for remote storage. Beside each file that is
 * read, {@code _trace} lists the calls. A file named {@code unreachable*} fails when it is half
 * read. At that point {@code _next} takes the place of one named {@code renamed*} or {@code
 * overwritten*}. Under a folder named {@code full*} there is room for only a few bytes.
 */
public final class ProbeFileSystem extends RawLocalFileSystem {
  private static final int ROOM = 4096;

  public ProbeFileSystem() {}

  @Override
  public URI getUri() {
    return URI.create("probe:///");
  }

  @Override
  public String getScheme() {
    return "probe";
  }

  /** The local status would look up its owner by a URI that it takes for a local one. */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus local = super.getFileStatus(path);
    String user = System.getProperty("user.name");
    return new FileStatus(
        local.getLen(),
        local.isDirectory(),
        1,
        local.getBlockSize(),
        local.getModificationTime(),
        0,
        FsPermission.getDirDefault(),
        user,
        user,
        local.getPath());
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, FsPermission permission) throws IOException {
    OutputStream out = super.createOutputStreamWithMode(path, append, permission);
    if (!path.toString().contains("/full")) {
      return out;
    }
    return new FilterOutputStream(out) {
      private int written;

      @Override
      public void write(int value) throws IOException {
        if (++written > ROOM) {
          throw new IOException("No space left on device");
        }
        super.write(value);
      }
    };
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return new FSDataInputStream(new Traced(pathToFile(path)));
  }

  private static final class Traced extends FSInputStream {
    private final File file;
    private final RandomAccessFile data;

    Traced(File file) throws IOException {
      this.file = file;
      this.data = new RandomAccessFile(file, "r");
      trace("open");
    }

    private void trace(String call) throws IOException {
      byte[] line =
          (file.getName() + " " + System.identityHashCode(this) + " " + call + "\n")
              .getBytes(StandardCharsets.UTF_8);
      Files.write(
          Paths.get(file.getParent(), "_trace"),
          line,
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      trace("read " + getPos() + " " + length);
      if (getPos() + length > data.length() / 2) {
        meetFate();
      }
      return data.read(buffer, offset, length);
    }

    private void meetFate() throws IOException {
      File next = new File(file.getParent(), "_next");
      if (file.getName().startsWith("unreachable")) {
        throw new IOException("the storage account is unreachable");
      } else if (file.getName().startsWith("renamed") && next.exists()) {
        Files.move(next.toPath(), file.toPath(), StandardCopyOption.REPLACE_EXISTING);
      } else if (file.getName().startsWith("overwritten") && next.exists()) {
        Files.write(file.toPath(), Files.readAllBytes(next.toPath()), StandardOpenOption.WRITE);
        Files.delete(next.toPath());
      }
    }

    @Override
    public int read() throws IOException {
      return data.read();
    }

    @Override
    public void seek(long position) throws IOException {
      data.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return data.getFilePointer();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public void close() throws IOException {
      trace("close");
      data.close();
    }
  }
}
