package io.decant.hive.table;

import io.decant.bridge.TableSpec;
import io.decant.hadoop.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.io.MD5Hash;

/** One table's columns and properties, with the site's. The native code judges them. */
public final class TableSettings {
  private static final String PREFIX = "decant.";
  private static final String HIVES_HEADER_COUNT = "skip.header.line.count";
  private static final String HIVES_FOOTER_COUNT = "skip.footer.line.count";

  public final String name;
  public final Schema schema;

  /** The class names that the table has. A partition may have others. */
  public final String serde;

  public final String inputFormat;

  /** Equal for a planner, a reader and a SerDe that have the same table in mind. */
  public final long fingerprint;

  /** Only the table's own properties, which are all that Hive sees. */
  public final SortedMap<String, String> own;

  /** What a partition has otherwise. */
  private final SortedMap<String, String> partition;

  private final SortedMap<String, String> site;

  /** {@code values} gives any of the table's properties. The configuration may be null. */
  public TableSettings(
      Schema schema, Set<String> keys, UnaryOperator<String> values, Configuration conf)
      throws IOException {
    this(schema, keys, values, new Properties(), conf);
  }

  private TableSettings(
      Schema schema,
      Set<String> keys,
      UnaryOperator<String> values,
      Properties ofPartition,
      Configuration conf)
      throws IOException {
    Site.loadLibrary(conf);
    this.schema = schema;
    name = Objects.toString(values.apply("name"), "");
    serde = Objects.toString(values.apply("serialization.lib"), "");
    inputFormat = Objects.toString(values.apply("file.inputformat"), "");
    own = Collections.unmodifiableSortedMap(pick(keys, values));
    partition = differences(ofPartition);
    site = Site.properties(conf);
    fingerprint =
        MD5Hash.digest((schema.columnList() + own + partition).getBytes(StandardCharsets.UTF_8))
            .halfDigest();
  }

  /** From the properties that Hive keeps for a table. */
  public static TableSettings of(Properties table, Configuration conf) throws IOException {
    return of(table, new Properties(), conf);
  }

  /** The table's columns, with a partition's own properties before the table's. */
  public static TableSettings of(Properties table, Properties partition, Configuration conf)
      throws IOException {
    return new TableSettings(
        Schema.of(table::getProperty, Collections.emptySet()),
        table.stringPropertyNames(),
        table::getProperty,
        partition,
        conf);
  }

  /** From a table as the metastore has it. TBLPROPERTIES win a clash with SERDEPROPERTIES. */
  public static TableSettings of(Table table, Configuration conf) throws IOException {
    Properties properties = new Properties();
    properties.putAll(table.getSd().getSerdeInfo().getParameters());
    properties.putAll(table.getParameters());
    List<FieldSchema> columns = table.getSd().getCols();
    properties.put("column.name.delimiter", "\0");
    properties.put(
        "columns", columns.stream().map(FieldSchema::getName).collect(Collectors.joining("\0")));
    properties.put(
        "columns.types",
        columns.stream().map(FieldSchema::getType).collect(Collectors.joining(":")));
    properties.put("serialization.lib", table.getSd().getSerdeInfo().getSerializationLib());
    return of(properties, conf);
  }

  /** Hive may give a partition's properties together with its table's. */
  private SortedMap<String, String> differences(Properties given) throws IOException {
    SortedMap<String, String> picked = pick(given.stringPropertyNames(), given::getProperty);
    picked.entrySet().removeAll(own.entrySet());
    return picked;
  }

  /** Ours, and any that are meant to be, so that a misspelt one is refused. */
  private static SortedMap<String, String> pick(Set<String> keys, UnaryOperator<String> values)
      throws IOException {
    Set<String> known = new HashSet<>(Arrays.asList(TableSpec.propertyNames()));
    SortedMap<String, String> picked = new TreeMap<>();
    for (String key : keys) {
      if (known.contains(key) || key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        picked.put(key, values.apply(key));
      }
    }
    return picked;
  }

  /** The keys of the table's own that are Decant's. */
  public static Set<String> keysIn(Map<String, String> properties) throws IOException {
    return pick(properties.keySet(), properties::get).keySet();
  }

  public TableSpec spec() {
    return new TableSpec(schema.columnList(), site, own, partition);
  }

  public TableSpec specWithoutColumns() {
    return new TableSpec("", site, own, partition);
  }

  public TableSpec specOfLines() {
    return new TableSpec(null, site, own, partition);
  }

  /** The value that another SerDe is given, or null. */
  public String declared(String key) {
    return partition.getOrDefault(key, own.get(key));
  }

  /**
   * For an engine that gives every partition the table's properties: refuses one that has others.
   */
  public void checkPartition(Properties given) throws IOException {
    String key = new TableSpec(null, site, own, differences(given)).firstDifference();
    if (key != null) {
      throw new IOException(
          "the partition at "
              + given.getProperty("location")
              + " has another "
              + key
              + " than its table, and this engine reads all partitions alike. Set it with ALTER"
              + " TABLE ... SET TBLPROPERTIES, which covers them all, or give the partition a table"
              + " of its own");
    }
  }

  /** The rows that Hive may try to drop from a split's start, although we have dropped them. */
  public int hivesHeaderCount() throws IOException {
    return count(HIVES_HEADER_COUNT);
  }

  /** The same for a split's end. */
  public int hivesFooterCount() throws IOException {
    return count(HIVES_FOOTER_COUNT);
  }

  private int count(String key) throws IOException {
    try {
      return Integer.parseInt(own.getOrDefault(key, "0").trim());
    } catch (NumberFormatException e) {
      throw new IOException(key + " must be a whole number", e);
    }
  }
}
