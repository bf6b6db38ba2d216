package io.decant.hive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.decant.hive.read.DecantSplit;
import io.decant.hive.read.SplitPlanner;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputFormatTest {
  private static final String MAX_SIZE = "mapreduce.input.fileinputformat.split.maxsize";
  private static final String MIN_SIZE = "mapreduce.input.fileinputformat.split.minsize";
  private static final int ROWS = 500_000;
  private static final byte[] TEXT =
      String.join("", Collections.nCopies(ROWS, "1,a\n")).getBytes(StandardCharsets.UTF_8);

  @TempDir Path folder;
  private final DecantInputFormat format = new DecantInputFormat();
  private TestTable table;

  @BeforeEach
  void makeTable() {
    table = new TestTable(folder, "id,v", "int:string");
  }

  private void writeGzip() throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("a.gz")))) {
      out.write(TEXT);
    }
  }

  @Test
  void splitsFollowHadoopsSizesAndSurviveSerialization() throws Exception {
    Files.write(folder.resolve("a"), TEXT);
    table.job.setLong(MAX_SIZE, TEXT.length / 8);
    InputSplit[] splits =
        Arrays.stream(format.getSplits(table.job, 1))
            .map(split -> WritableUtils.clone(split, table.job))
            .toArray(InputSplit[]::new);
    assertEquals(8, splits.length);
    assertEquals(ROWS, table.read(format, new DecantSerDe(), splits).size());
    table.job.setLong(MIN_SIZE, TEXT.length / 2);
    assertEquals(2, format.getSplits(table.job, 1).length);
    table.job.setLong(MIN_SIZE, Long.MAX_VALUE);
    assertEquals(1, format.getSplits(table.job, 1).length);
  }

  @Test
  void tezIsToldTheUnpackedSize() throws Exception {
    try (ZipOutputStream out =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("a.zip")))) {
      for (String name : Arrays.asList("a", "b")) {
        out.putNextEntry(new ZipEntry(name));
        out.write(TEXT);
      }
    }
    DecantSplit unopened = (DecantSplit) format.getSplits(table.job, 1)[0];
    assertTrue(unopened.getColumnarProjectionSize() > unopened.getLength());
    table.job.setLong(MAX_SIZE, 100);
    InputSplit[] splits = format.getSplits(table.job, 1);
    assertEquals(2, splits.length);
    assertEquals(TEXT.length, ((DecantSplit) splits[1]).getColumnarProjectionSize());
  }

  @Test
  void theSplitsOfAWideTableAreSmall() throws Exception {
    String names =
        IntStream.range(0, 300).mapToObj(n -> "column_" + n).collect(Collectors.joining(","));
    TestTable wide =
        new TestTable(folder, names, String.join(":", Collections.nCopies(300, "string")));
    List<FileStatus> files = new ArrayList<>();
    long stock = 0;
    for (int number = 0; number < 100_000; number++) {
      org.apache.hadoop.fs.Path file =
          new org.apache.hadoop.fs.Path(folder.resolve(number + ".csv").toUri());
      files.add(new FileStatus(1_000_000, false, 1, 1 << 27, System.currentTimeMillis(), file));
      stock += WritableUtils.toByteArray(new FileSplit(file, 0, 1_000_000, new String[0])).length;
    }
    InputSplit[] splits = new SplitPlanner(wide.job, false, 1).plan(files);
    assertEquals(files.size(), splits.length);
    long ours = WritableUtils.toByteArray(splits).length;
    assertTrue(ours < 3 * stock, ours + " bytes against " + stock);
  }

  @Test
  void anEngineThatSkipsInAnUnknownWayIsRefused() throws Exception {
    Files.write(folder.resolve("a"), TEXT);
    TestTable counted = new TestTable(folder, "id,v", "int:string", "skip.header.line.count", "1");
    RecordReader<NullWritable, Writable> reader =
        format.getRecordReader(format.getSplits(counted.job, 1)[0], counted.job, Reporter.NULL);
    Writable value = reader.createValue();
    IOException refusal =
        assertThrows(
            IOException.class,
            () -> {
              for (int skipped = 0; skipped < 3; skipped++) {
                reader.next(NullWritable.get(), value);
              }
            });
    reader.close();
    assertTrue(refusal.getMessage().contains("decant.header.count"));
  }

  @Test
  void hivesOwnSplitsReadAFileOnce() throws Exception {
    writeGzip();
    org.apache.hadoop.fs.Path file = new org.apache.hadoop.fs.Path(folder.resolve("a.gz").toUri());
    assertEquals(
        ROWS,
        table
            .read(
                format,
                new DecantSerDe(),
                new FileSplit(file, 0, 10, new String[0]),
                new FileSplit(file, 10, 5000, new String[0]))
            .size());
  }

  @Test
  void aFileThatChangesAfterPlanningIsAnError() throws Exception {
    Files.write(folder.resolve("a"), Arrays.copyOf(TEXT, 7));
    InputSplit[] splits = format.getSplits(table.job, 1);
    Files.write(folder.resolve("a"), new byte[] {'b'}, StandardOpenOption.APPEND);
    assertTrue(
        assertThrows(IOException.class, () -> table.read(format, new DecantSerDe(), splits))
            .getMessage()
            .contains("fully written"));
    Files.write(folder.resolve("a"), Arrays.copyOf(TEXT, 4));
    assertTrue(
        assertThrows(IOException.class, () -> table.read(format, new DecantSerDe(), splits))
            .getMessage()
            .contains("fully written"));
  }
}
