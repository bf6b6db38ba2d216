package io.decant.hive.create;

import io.decant.bridge.TableSpec;
import io.decant.hadoop.HadoopFiles;
import io.decant.hadoop.Site;
import io.decant.hive.table.Schema;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaHook;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.io.StorageFormatDescriptor;

/** Turns a table that is about to be stored with Decant's handler into an ordinary one. */
public final class TableMaker implements HiveMetaHook {
  private static final String HANDLER = "storage_handler";

  /** Hive insists on a column before it lets us see the table. */
  private static final String PLACEHOLDER = "decant_columns_to_be_found";

  private final Configuration conf;
  private final StorageFormatDescriptor classes;

  public TableMaker(Configuration conf, StorageFormatDescriptor classes) {
    this.conf = conf;
    this.classes = classes;
  }

  public static boolean awaitsColumns(Properties table) {
    String columns = table.getProperty("columns", "");
    return table.getProperty(HANDLER) != null && (columns.isEmpty() || columns.equals(PLACEHOLDER));
  }

  public static Schema placeholder() {
    return Schema.ofOneString(PLACEHOLDER);
  }

  @Override
  public void preCreateTable(Table table) throws MetaException {
    StorageDescriptor storage = table.getSd();
    table.getParameters().remove(HANDLER);
    // CREATE TABLE LIKE has copied the other table's SerDe.
    storage.getSerdeInfo().setSerializationLib(classes.getSerde());
    storage.setInputFormat(classes.getInputFormat());
    storage.setOutputFormat(classes.getOutputFormat());
    try {
      if (storage.getCols().get(0).getName().equals(PLACEHOLDER)) {
        findColumns(table);
      }
      TableSettings.of(table, conf).spec().validate();
      spellInAscii(table.getParameters());
      spellInAscii(storage.getSerdeInfo().getParameters());
    } catch (IOException e) {
      throw new MetaException(e.getMessage());
    }
  }

  /** A metastore on SQL Server or MySQL may keep nothing else. */
  private static void spellInAscii(Map<String, String> properties) throws IOException {
    for (String key : TableSettings.keysIn(properties)) {
      properties.put(key, TableSpec.inAscii(properties.get(key)));
    }
  }

  private String[] propose(Table table) throws IOException {
    String[] partitionKeys =
        table.getPartitionKeys().stream().map(FieldSchema::getName).toArray(String[]::new);
    try (HadoopFiles files = new HadoopFiles(conf)) {
      if (table.getSd().getLocation() == null) {
        throw new IOException(
            "the table has no LOCATION to look at. Give one, or list the columns");
      }
      return Site.withAccess(TableSettings.of(table, conf).specWithoutColumns(), conf)
          .propose(files, table.getSd().getLocation(), partitionKeys);
    } catch (IOException e) {
      throw new IOException("Decant cannot find the columns: " + e.getMessage(), e);
    }
  }

  private void findColumns(Table table) throws IOException {
    StorageDescriptor storage = table.getSd();
    Map<String, String> given = TableSettings.of(table, conf).own;
    Iterator<String> proposed = Arrays.asList(propose(table)).iterator();
    List<FieldSchema> columns = new ArrayList<>();
    for (int left = Integer.parseInt(proposed.next()); left > 0; left--) {
      String name = proposed.next();
      String type = proposed.next().toLowerCase(Locale.ROOT);
      String comment = proposed.next();
      columns.add(new FieldSchema(name, type, comment.isEmpty() ? null : comment));
    }
    storage.setCols(columns);
    // What only steered the search does not come back, and is not stored.
    Set<String> unwanted = new HashSet<>(given.keySet());
    while (proposed.hasNext()) {
      String key = proposed.next();
      String value = proposed.next();
      unwanted.remove(key);
      if (!value.equals(given.get(key))) {
        table.putToParameters(key, value);
      }
    }
    table.getParameters().keySet().removeAll(unwanted);
    storage.getSerdeInfo().getParameters().keySet().removeAll(unwanted);
  }

  @Override
  public void rollbackCreateTable(Table table) {}

  @Override
  public void commitCreateTable(Table table) {}

  @Override
  public void preDropTable(Table table) {}

  @Override
  public void rollbackDropTable(Table table) {}

  @Override
  public void commitDropTable(Table table, boolean deleteData) {}
}
