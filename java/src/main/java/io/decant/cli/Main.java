package io.decant.cli;

import io.decant.bridge.FileAccess;
import io.decant.bridge.NativeLibrary;
import io.decant.hadoop.HadoopFiles;
import java.io.IOException;

/** The command line. Its verbs are in {@code rust/cli}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    int status = 1;
    try {
      status = NativeLibrary.runCommandLine(arguments, files());
    } catch (IOException e) {
      System.err.println("decant: " + e.getMessage());
    }
    System.exit(status);
  }

  private static FileAccess files() {
    boolean hasHadoop = Main.class.getResource("/org/apache/hadoop/fs/FileSystem.class") != null;
    return hasHadoop ? new HadoopFiles() : new LocalFiles();
  }
}
