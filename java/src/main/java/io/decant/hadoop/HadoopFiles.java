package io.decant.hadoop;

import io.decant.bridge.Input;
import io.decant.bridge.ListedFiles;
import io.decant.bridge.NewFile;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;

/** Any of Hadoop's file systems. */
public final class HadoopFiles extends ListedFiles {
  private final Configuration conf;

  /** For {@code hadoop jar}. */
  public HadoopFiles() {
    this(new Configuration());
  }

  public HadoopFiles(Configuration conf) {
    this.conf = conf;
  }

  private FileStatus status(String name) throws IOException {
    Path path = new Path(name);
    return path.getFileSystem(conf).getFileStatus(path);
  }

  @Override
  protected void collect(String path, Map<String, Long> sizes) throws IOException {
    collect(status(path), sizes);
  }

  private void collect(FileStatus status, Map<String, Long> sizes) throws IOException {
    Path path = status.getPath();
    if (!status.isDirectory()) {
      sizes.put(path.toString(), status.getLen());
      return;
    }
    for (FileStatus child :
        path.getFileSystem(conf).listStatus(path, child -> !isHidden(child.getName()))) {
      collect(child, sizes);
    }
  }

  @Override
  protected boolean isFolder(String path) throws IOException {
    return status(path).isDirectory();
  }

  @Override
  protected Input input(String path) throws IOException {
    FileStatus status = status(path);
    return new HadoopInput(
        status.getPath(), status.getLen(), status.getModificationTime(), conf, () -> {});
  }

  @Override
  public NewFile create(String path) throws IOException {
    FileSystem given = new Path(path).getFileSystem(conf);
    // A file of checksums beside a local one would be no part of a delivery.
    FileSystem files =
        given instanceof ChecksumFileSystem
            ? ((ChecksumFileSystem) given).getRawFileSystem()
            : given;
    Path target = files.makeQualified(new Path(path));
    Path hidden = new Path(target.getParent(), NewFile.hiddenName());
    return new NewFile(files.create(hidden, false)) {
      @Override
      protected void rename(boolean mayReplace) throws IOException {
        // FileSystem's own rename cannot replace a file.
        FileContext.getFileContext(files.getUri(), conf)
            .rename(hidden, target, mayReplace ? Rename.OVERWRITE : Rename.NONE);
      }

      @Override
      protected void deleteHidden() throws IOException {
        files.delete(hidden, false);
      }
    };
  }

  @Override
  public String location(String path) throws IOException {
    FileStatus status = status(path);
    return (status.isDirectory() ? status.getPath() : status.getPath().getParent()).toString();
  }

  @Override
  public String password(String alias) throws IOException {
    return Passwords.find(alias, conf);
  }
}
