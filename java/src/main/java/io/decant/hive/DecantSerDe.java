package io.decant.hive;

import io.decant.hive.compat.Compactor;
import io.decant.hive.compat.EmptyFolder;
import io.decant.hive.compat.FetchJob;
import io.decant.hive.compat.HCatalogJob;
import io.decant.hive.compat.StoredCounts;
import io.decant.hive.create.TableMaker;
import io.decant.hive.read.DecantRow;
import io.decant.hive.read.RowFields;
import io.decant.hive.table.Schema;
import io.decant.hive.table.TableSettings;
import io.decant.hive.write.OutputRow;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.SerDeStats;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Writable;

/**
 * Presents the rows of {@link DecantInputFormat} to Hive, and passes Hive's to {@link
 * DecantOutputFormat}.
 */
public final class DecantSerDe extends AbstractSerDe {
  private final OutputRow output = new OutputRow();
  private final SerDeStats stats = new SerDeStats();
  private Properties partition;
  private TableSettings settings;
  private ObjectInspector inspector;
  private RowFields fields;

  public DecantSerDe() {}

  /** A partition's own properties apply, but not its columns. */
  @Override
  public void initialize(Configuration conf, Properties table, Properties partitionProperties)
      throws SerDeException {
    settings = null;
    partition = partitionProperties;
    super.initialize(conf, table, null);
    // Hive 3 has just called the other overload. Hive 4 has only noted the columns.
    if (settings == null) {
      initialize(conf, table);
    }
  }

  /** Spark calls this one directly. */
  @Override
  @SuppressWarnings("deprecation")
  public void initialize(Configuration conf, Properties table) throws SerDeException {
    try {
      Compactor.refuseCreation(table);
      settings = settingsOf(table, conf);
      // CREATE TABLE AS has no columns yet when Hive first looks.
      boolean lacksColumns = settings.schema.size() == 0 || TableMaker.awaitsColumns(table);
      (lacksColumns ? settings.specWithoutColumns() : settings.spec()).validate();
      StoredCounts.distrust(table, conf);
      FetchJob.remember(
          conf, settings, partition == null ? null : partition.getProperty("location"));
      EmptyFolder.readInFetch(table.getProperty("location"), settings, conf);
    } catch (IOException e) {
      throw new SerDeException(e.getMessage(), e.getCause());
    }
    Schema schema = TableMaker.awaitsColumns(table) ? TableMaker.placeholder() : settings.schema;
    inspector =
        ObjectInspectorFactory.getStandardStructObjectInspector(
            schema.names,
            schema.types.stream()
                .map(TypeInfoUtils::getStandardWritableObjectInspectorFromTypeInfo)
                .collect(Collectors.toList()),
            commentsOf(table, schema.size()));
    fields = new RowFields(settings);
  }

  /** {@code DESCRIBE} asks us for them, and would say "from deserializer" in their place. */
  private static List<String> commentsOf(Properties table, int columns) {
    String[] comments = table.getProperty("columns.comments", "").split("\0", -1);
    return comments.length == columns ? Arrays.asList(comments) : null;
  }

  private TableSettings settingsOf(Properties table, Configuration conf) throws IOException {
    if (HCatalogJob.reads(conf, table)) {
      return HCatalogJob.settings(conf);
    }
    return partition == null
        ? TableSettings.of(table, conf)
        : TableSettings.of(table, partition, conf);
  }

  @Override
  public Object deserialize(Writable value) throws SerDeException {
    if (!(value instanceof DecantRow)) {
      throw new SerDeException(
          "DecantSerDe reads only through its own input format. Use STORED AS INPUTFORMAT '"
              + DecantInputFormat.class.getName()
              + "' OUTPUTFORMAT '"
              + DecantOutputFormat.class.getName()
              + "'");
    }
    return fields.of((DecantRow) value);
  }

  @Override
  public Writable serialize(Object value, ObjectInspector valueInspector) {
    return output.holding(value, (StructObjectInspector) valueInspector);
  }

  @Override
  public Class<? extends Writable> getSerializedClass() {
    return OutputRow.class;
  }

  @Override
  public ObjectInspector getObjectInspector() {
    return inspector;
  }

  /**
   * The unpacked size, so that ANALYZE TABLE keeps a well-packed table out of a map join's memory.
   */
  @Override
  public SerDeStats getSerDeStats() {
    stats.setRawDataSize(fields.textLength());
    return stats;
  }

  /** Otherwise ADD COLUMNS and CHANGE COLUMN would lose the columns' types. */
  @Override
  public boolean shouldStoreFieldsInMetastore(Map<String, String> tableParameters) {
    return true;
  }
}
