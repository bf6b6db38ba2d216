package io.decant.cli;

import io.decant.bridge.FileAccess;
import io.decant.bridge.Input;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the local file system and Hadoop's have in common. */
abstract class Files implements FileAccess {
  private Input current;

  /** Adds the size of the file, or of each file under the folder. */
  abstract void collect(String path, Map<String, Long> sizes) throws IOException;

  abstract boolean isFolder(String path) throws IOException;

  abstract Input input(String path) throws IOException;

  /** As Hadoop has it. */
  static boolean isHidden(String name) {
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
    if (current != null) {
      current.close();
    }
    current = input(path);
    return current;
  }
}
