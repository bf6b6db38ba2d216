package io.decant.cli;

import io.decant.bridge.Input;
import io.decant.bridge.ListedFiles;
import io.decant.bridge.NewFile;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/** Local files, for {@code java -jar}. */
final class LocalFiles extends ListedFiles {
  private static File fileOf(String path) {
    return new File(path.replaceFirst("^file:(//)?", ""));
  }

  @Override
  protected void collect(String path, Map<String, Long> sizes) throws IOException {
    File file = fileOf(path);
    File[] children = file.listFiles(child -> !isHidden(child.getName()));
    if (children != null) {
      for (File child : children) {
        collect(child.getPath(), sizes);
      }
    } else if (file.isFile()) {
      sizes.put(file.getPath(), file.length());
    } else if (file.exists()) {
      throw new IOException(path + " is not a regular file or a folder that can be listed");
    } else {
      throw new IOException(
          path
              + " does not exist"
              + (path.contains(":/") ? " here. For a URI, use `hadoop jar`" : ""));
    }
  }

  @Override
  protected boolean isFolder(String path) {
    return fileOf(path).isDirectory();
  }

  @Override
  protected Input input(String path) throws IOException {
    RandomAccessFile file = new RandomAccessFile(path, "r");
    return new Input(path, file.length(), new File(path).lastModified()) {
      @Override
      protected int read(long position, byte[] buffer, int offset, int length) throws IOException {
        file.seek(position);
        return file.read(buffer, offset, length);
      }

      @Override
      protected boolean isAsListed(long listedSize, long listedTime) {
        return new File(path).length() == listedSize && new File(path).lastModified() == listedTime;
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  @Override
  public NewFile create(String path) throws IOException {
    Path target = fileOf(path).toPath().toAbsolutePath();
    Path hidden = target.resolveSibling(NewFile.hiddenName());
    // Where this fails, the next line says why.
    hidden.getParent().toFile().mkdirs();
    return new NewFile(new FileOutputStream(hidden.toFile())) {
      @Override
      protected void rename(boolean mayReplace) throws IOException {
        if (mayReplace) {
          Files.move(hidden, target, StandardCopyOption.ATOMIC_MOVE);
        } else {
          Files.move(hidden, target);
        }
      }

      @Override
      protected void deleteHidden() throws IOException {
        Files.deleteIfExists(hidden);
      }
    };
  }

  @Override
  public String location(String path) throws IOException {
    File file = fileOf(path).getCanonicalFile();
    return "file://" + (file.isDirectory() ? file : file.getParentFile());
  }

  @Override
  public String password(String alias) throws IOException {
    throw new IOException(
        "decant.password.alias needs `hadoop jar`. With `java -jar`, set DECANT_PASSWORD");
  }
}
