package io.decant.bridge;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table as the native code takes it, which alone layers and judges its properties. The library
 * must be loaded.
 */
public final class TableSpec {
  // Native code reads these fields.
  private final String columns;
  private final String[] own;
  private final String[] partition;
  private final String[] site;
  private final String password;
  private final String spoolFolder;
  private final JvmCharsets charsets = new JvmCharsets();

  /**
   * The columns are a list such as {@code id INT, v STRING}, empty if they are not known yet, or
   * null for a table of whole lines.
   */
  public TableSpec(
      String columns,
      Map<String, String> site,
      Map<String, String> own,
      Map<String, String> partition) {
    this.columns = columns;
    this.site = flatten(site);
    this.own = flatten(own);
    this.partition = flatten(partition);
    password = null;
    spoolFolder = null;
  }

  private TableSpec(TableSpec table, String password, String spoolFolder) {
    columns = table.columns;
    site = table.site;
    own = table.own;
    partition = table.partition;
    this.password = password;
    this.spoolFolder = spoolFolder;
  }

  private static String[] flatten(Map<String, String> properties) {
    return properties.entrySet().stream()
        .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
        .toArray(String[]::new);
  }

  /** The names of all properties, Hive's own among them. */
  public static String[] propertyNames() throws IOException {
    return Native.propertyNames();
  }

  /** A property's value as it is stored. It means the same. */
  public static String inAscii(String value) throws IOException {
    return Native.inAscii(value);
  }

  /** The same table with what it takes to open its files. The password may be null. */
  public TableSpec withAccess(String archivePassword, String temporaryFolder) {
    return new TableSpec(this, archivePassword, temporaryFolder);
  }

  public boolean hasColumn(String name) {
    return columns != null && columns.contains("`" + name + "` ");
  }

  /** Refuses a bad property or column. */
  public void validate() throws IOException {
    Native.validate(this);
  }

  /** What the table, its dialect or the site sets, or null. */
  public String valueOf(String key) throws IOException {
    return Native.valueOf(this, key);
  }

  /** The first of the partition's keys whose value is not the table's, or null. */
  public String firstDifference() throws IOException {
    return Native.firstDifference(this);
  }

  /** For each name, whether the table leaves that file out. */
  public boolean[] skippedFiles(String[] names) throws IOException {
    return Native.skippedFiles(this, names);
  }

  /** For each file, whether the list in the folder has it with that time. */
  public boolean[] doneFiles(FileAccess files, String folder, String[] paths, long[] modified)
      throws IOException {
    return Native.doneFiles(this, files, folder, paths, modified);
  }

  /**
   * The table that {@code inspect} would propose with these properties: the number of its columns,
   * each column's name, type and comment, and then each property's key and value.
   */
  public String[] propose(FileAccess files, String location, String[] partitionKeys)
      throws IOException {
    return Native.propose(this, files, location, partitionKeys);
  }

  /**
   * Cuts a file into parts of about {@code splitSize} bytes, as far as its wrapping allows. Sharing
   * one stream pays only if the parts are read side by side.
   */
  public List<Part> plan(Input input, long splitSize, boolean mayShareStreams) throws IOException {
    List<Part> parts = new ArrayList<>();
    try {
      Native.plan(
          this,
          input,
          splitSize,
          mayShareStreams,
          (start, length, unpackedSize, description) ->
              parts.add(new Part(start, length, unpackedSize, description)));
    } catch (NativeException e) {
      throw input.explain(e);
    }
    return parts;
  }
}
