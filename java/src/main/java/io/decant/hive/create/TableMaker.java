package io.decant.hive.create;

import io.decant.hadoop.HadoopFiles;
import io.decant.hadoop.Site;
import io.decant.hive.table.Schema;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaHook;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Turns a table that is about to be stored with Decant's handler into an ordinary one. */
public final class TableMaker implements HiveMetaHook {
  private static final String HANDLER = "storage_handler";

  /** Hive insists on a column before it lets us see the table. */
  private static final String PLACEHOLDER = "decant_columns_to_be_found";

  private final Configuration conf;
  private final String inputFormat;
  private final String outputFormat;

  public TableMaker(Configuration conf, String inputFormat, String outputFormat) {
    this.conf = conf;
    this.inputFormat = inputFormat;
    this.outputFormat = outputFormat;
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
    storage.setInputFormat(inputFormat);
    storage.setOutputFormat(outputFormat);
    if (storage.getCols().get(0).getName().equals(PLACEHOLDER)) {
      try {
        findColumns(table);
      } catch (IOException e) {
        throw new MetaException("Decant cannot find the columns: " + e.getMessage());
      }
    }
  }

  private void findColumns(Table table) throws IOException {
    StorageDescriptor storage = table.getSd();
    if (storage.getLocation() == null) {
      throw new IOException("the table has no LOCATION to look at. Give one, or list the columns");
    }
    Properties given = new Properties();
    given.putAll(storage.getSerdeInfo().getParameters());
    given.putAll(table.getParameters());
    String[] proposed;
    try (HadoopFiles files = new HadoopFiles(conf)) {
      proposed =
          Site.withAccess(TableSettings.of(given, conf).specOfLines(), conf)
              .propose(files, storage.getLocation());
    }
    List<FieldSchema> columns = new ArrayList<>();
    for (String column : proposed[0].toLowerCase(Locale.ROOT).split(";")) {
      columns.add(new FieldSchema(column.split(" ")[0], column.split(" ")[1], null));
    }
    storage.setCols(columns);
    for (int at = 1; at < proposed.length; at += 2) {
      if (!proposed[at + 1].equals(given.getProperty(proposed[at]))) {
        table.putToParameters(proposed[at], proposed[at + 1]);
      }
    }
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
