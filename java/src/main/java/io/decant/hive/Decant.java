package io.decant.hive;

import io.decant.hive.create.TableMaker;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import org.apache.hadoop.hive.metastore.HiveMetaHook;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.AbstractSerDe;

/**
 * {@code STORED BY 'io.decant.hive.Decant'}: a short way to name Decant's three classes, which also
 * finds the columns if none are listed. What Hive stores is an ordinary table, since one with a
 * handler has no partitions or LOAD DATA.
 */
public final class Decant extends DefaultStorageHandler {
  public Decant() {}

  @Override
  public Class<? extends AbstractSerDe> getSerDeClass() {
    return DecantSerDe.class;
  }

  @Override
  public HiveMetaHook getMetaHook() {
    return new TableMaker(getConf(), new DecantStorageFormat());
  }

  /**
   * What Hive 4 asks an authorizer about, besides the location. Its own answer joins all the
   * properties' values, which is no URI if one is {@code |}. Hive 3 has no such method to override.
   */
  public URI getURIForAuth(Table table) throws URISyntaxException {
    return new URI("decant", table.getDbName(), "/" + table.getTableName(), null, null);
  }

  /**
   * Only CREATE TABLE AS writes through a handler, and it would leave a file behind and then fail.
   */
  @Override
  public void configureOutputJobProperties(TableDesc table, Map<String, String> jobProperties) {
    throw new IllegalArgumentException(
        "STORED BY Decant cannot be used with AS SELECT. Create the table with its columns, and"
            + " then INSERT");
  }
}
