package io.decant.bench;

import io.decant.hive.DecantInputFormat;
import io.decant.hive.DecantSerDe;
import java.util.Arrays;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.VectorDeserializeRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatchCtx;
import org.apache.hadoop.hive.ql.metadata.VirtualColumn;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;
import org.apache.hadoop.hive.serde2.RegexSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.lazy.fast.LazySimpleDeserializeRead;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;

/** Reads the benchmark table as a Hive task does, with Decant, or with a SerDe of Hive. */
final class Scan {
  private static final String NAMES =
      "order_id,customer_id,ordered_on,shipped_at,status,city,sku,quantity,price,weight,gift,note";
  private static final String TYPES =
      "bigint:int:date:timestamp:string:string:string:int:decimal(12,2):double:boolean:string";

  final JobConf job = new JobConf();
  final Properties table = new Properties();
  final boolean isDecant;
  private final String contender;
  private final int[] columns;
  private final TypeInfo[] types =
      TypeInfoUtils.getTypeInfosFromTypeString(TYPES).toArray(new TypeInfo[0]);

  Scan(String contender, String folder, int[] columns, String[] properties) {
    this.contender = contender;
    this.isDecant = contender.equals("decant");
    this.columns = columns;
    table.setProperty("columns", NAMES);
    table.setProperty("columns.types", TYPES);
    table.setProperty("columns.comments", NAMES.replace(',', '\0'));
    for (String property : properties) {
      table.setProperty(property.split("=", 2)[0], property.split("=", 2)[1]);
    }
    if (!table.containsKey("decant.fields")) {
      table.setProperty("field.delim", ",");
    }
    table.setProperty("serialization.lib", DecantSerDe.class.getName());
    table.stringPropertyNames().forEach(key -> job.set(key, table.getProperty(key)));
    job.setLong("mapreduce.input.fileinputformat.split.minsize", Long.MAX_VALUE);
    FileInputFormat.setInputPaths(job, new Path(folder));
    ColumnProjectionUtils.appendReadColumns(
        job, Arrays.stream(columns).boxed().collect(Collectors.toList()));
  }

  AbstractSerDe serde() throws SerDeException {
    AbstractSerDe serde =
        isDecant
            ? new DecantSerDe()
            : contender.equals("opencsv")
                ? new OpenCSVSerde()
                : contender.equals("regex") ? new RegexSerDe() : new LazySimpleSerDe();
    serde.initialize(job, table, null);
    return serde;
  }

  /** A reader that stands before the first row of data. */
  @SuppressWarnings("unchecked")
  RecordReader<Object, Writable> open() throws Exception {
    TextInputFormat text = new TextInputFormat();
    text.configure(job);
    InputFormat<?, ?> format = isDecant ? new DecantInputFormat() : text;
    RecordReader<Object, Writable> reader =
        (RecordReader<Object, Writable>)
            format.getRecordReader(format.getSplits(job, 1)[0], job, Reporter.NULL);
    if (!isDecant) {
      reader.next(reader.createKey(), reader.createValue());
    }
    return reader;
  }

  long[] rows() throws Exception {
    AbstractSerDe serde = serde();
    Totals totals = new Totals(columns, (StructObjectInspector) serde.getObjectInspector());
    RecordReader<Object, Writable> reader = open();
    try {
      Object key = reader.createKey();
      for (Writable value = reader.createValue(); reader.next(key, value); ) {
        if (serde instanceof OpenCSVSerde) {
          totals.addStrings(serde.deserialize(value));
        } else {
          totals.addRow(serde.deserialize(value));
        }
      }
    } finally {
      reader.close();
    }
    return totals.result();
  }

  long[] vectors() throws Exception {
    boolean hasLongDecimals =
        !isDecant
            || table.containsKey("long.decimals")
            || new DecantInputFormat().getSupportedFeatures().length > 0;
    DataTypePhysicalVariation[] variations =
        Arrays.stream(types)
            .map(
                type ->
                    hasLongDecimals && type.getTypeName().startsWith("decimal")
                        ? DataTypePhysicalVariation.DECIMAL_64
                        : DataTypePhysicalVariation.NONE)
            .toArray(DataTypePhysicalVariation[]::new);
    VectorizedRowBatchCtx context =
        new VectorizedRowBatchCtx(
            NAMES.split(","),
            types,
            variations,
            columns,
            0,
            0,
            new VirtualColumn[0],
            new String[0],
            new DataTypePhysicalVariation[0]);
    MapWork work = new MapWork();
    work.setVectorMode(true);
    work.setVectorizedRowBatchCtx(context);
    job.setBoolean("hive.vectorized.execution.enabled", true);
    job.setBoolean(Utilities.HAS_MAP_WORK, true);
    HiveConf.setVar(job, HiveConf.ConfVars.PLAN, "/plan");
    Utilities.setMapWork(job, work);

    Totals totals = new Totals(columns, (StructObjectInspector) serde().getObjectInspector());
    VectorizedRowBatch batch = context.createVectorizedRowBatch();
    RecordReader<Object, Writable> reader = open();
    try {
      Object key = reader.createKey();
      if (isDecant) {
        while (reader.next(key, batch)) {
          totals.addBatch(batch);
        }
        return totals.result();
      }
      // What VectorMapOperator does for a TEXTFILE table.
      LazySerDeParameters parameters =
          new LazySerDeParameters(job, table, LazySimpleSerDe.class.getName());
      int width = Arrays.stream(columns).max().orElse(0) + 1;
      boolean[] included = new boolean[width];
      Arrays.stream(columns).forEach(column -> included[column] = true);
      VectorDeserializeRow<LazySimpleDeserializeRead> parser =
          new VectorDeserializeRow<>(
              new LazySimpleDeserializeRead(
                  Arrays.copyOf(types, width), Arrays.copyOf(variations, width), true, parameters));
      parser.init(included);
      for (Text line = new Text(); reader.next(key, line); ) {
        parser.setBytes(line.getBytes(), 0, line.getLength());
        parser.deserialize(batch, batch.size++);
        if (batch.size == VectorizedRowBatch.DEFAULT_SIZE) {
          totals.addBatch(batch);
          batch.reset();
        }
      }
      totals.addBatch(batch);
    } finally {
      reader.close();
    }
    return totals.result();
  }
}
