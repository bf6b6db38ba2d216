package io.decant.bridge;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the local file system and Hadoop's have in common. */
public abstract class ListedFiles implements FileAccess, Closeable {
  private Input current;

  protected ListedFiles() {}

  /** Adds the size of the file, or of each file under the folder. */
  protected abstract void collect(String path, Map<String, Long> sizes) throws IOException;

  protected abstract boolean isFolder(String path) throws IOException;

  protected abstract Input input(String path) throws IOException;

  /** As Hadoop has it. */
  protected static boolean isHidden(String name) {
    return name.startsWith("_") || name.startsWith(".");
  }

  @Override
  public final Listed[] list(String path) throws IOException {
    SortedMap<String, Long> sizes = new TreeMap<>();
    collect(path, sizes);
    boolean isNamed = !isFolder(path);
    return sizes.entrySet().stream()
        .map(file -> new Listed(file.getKey(), file.getValue(), isNamed))
        .toArray(Listed[]::new);
  }

  @Override
  public final Input open(String path) throws IOException {
    close();
    current = input(path);
    return current;
  }

  @Override
  public final void close() throws IOException {
    if (current != null) {
      current.close();
    }
  }
}
