package io.decant.hive.read;

import io.decant.bridge.Batch;
import io.decant.hive.compat.LineSkipping;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.hive.serde2.AbstractEncodingAwareSerDe;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;

/** Gives lines for any SerDe that takes text. */
public final class LineReader extends SplitReader<LongWritable, Text> {
  /** The charset from which the SerDe will decode each line, or null if it takes UTF-8. */
  private final Charset expected;

  private final LineSkipping skipping;
  private int row;

  /**
   * For each line in the engine's buffer for a footer, a filler follows the last real one and
   * pushes it out.
   */
  private int fillersOwed;

  public LineReader(DecantSplit split, TableSettings table, JobConf job, Reporter reporter)
      throws IOException {
    super(split, table.specOfLines(), new boolean[] {true}, job, reporter);
    skipping = new LineSkipping(table);
    String declared = table.declared("serialization.encoding");
    Charset charset =
        declared != null && decodesItself(table.serde, job) ? Charset.forName(declared) : null;
    expected = StandardCharsets.UTF_8.equals(charset) ? null : charset;
  }

  private static boolean decodesItself(String serde, JobConf job) throws IOException {
    try {
      return !serde.isEmpty()
          && AbstractEncodingAwareSerDe.class.isAssignableFrom(job.getClassByName(serde));
    } catch (ClassNotFoundException e) {
      throw new IOException("cannot find the table's SerDe " + serde + ". Add its JAR", e);
    }
  }

  @Override
  public boolean next(LongWritable key, Text value) throws IOException {
    key.set(getPos());
    moveOn(1);
    LineSkipping.Use use = skipping.ofThisCall();
    if (use == LineSkipping.Use.SKIPS) {
      return true;
    }
    if (use == LineSkipping.Use.BUFFERS) {
      fillersOwed++;
    }
    if (row == batch.rows) {
      row = 0;
      if (!readBatch(BATCH_ROWS)) {
        return fillersOwed-- > 0;
      }
    }
    long cell = batch.cells[row++];
    value.set(batch.bytes, Batch.start(cell), Batch.length(cell));
    if (expected != null) {
      value.set(encode(value.toString()));
    }
    return true;
  }

  private byte[] encode(String line) throws IOException {
    byte[] bytes = line.getBytes(expected);
    if (!new String(bytes, expected).equals(line)) {
      throw new IOException(
          split.getPath()
              + ": a line has characters that "
              + expected
              + " lacks, and the table's SerDe would decode it as that. Remove"
              + " serialization.encoding if the files have a BOM, or name a charset that holds"
              + " them, such as windows-31j or GBK");
    }
    return bytes;
  }

  @Override
  public LongWritable createKey() {
    return new LongWritable();
  }

  @Override
  public Text createValue() {
    return new Text();
  }
}
