package io.decant.bridge;

import java.io.IOException;

/** A file system for the command line, whose native code calls these methods. */
public interface FileAccess {
  /** One file of a listing. Native code reads the fields. */
  final class Listed {
    final String path;
    final long size;

    /** The user gave this very file, and not its folder. */
    final boolean isNamed;

    public Listed(String path, long size, boolean isNamed) {
      this.path = path;
      this.size = size;
      this.isNamed = isNamed;
    }
  }

  /** The file, or the files under the folder that Hive would read, in order. */
  Listed[] list(String path) throws IOException;

  /** Opens a file, and closes the one opened before. */
  Input open(String path) throws IOException;

  /** Starts a file, and makes its folder. */
  NewFile create(String path) throws IOException;

  /** The folder, or the file's folder, as a table's LOCATION. */
  String location(String path) throws IOException;

  String password(String alias) throws IOException;
}
