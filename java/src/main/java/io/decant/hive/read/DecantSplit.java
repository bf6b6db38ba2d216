package io.decant.hive.read;

import io.decant.bridge.Part;
import io.decant.hive.table.TableSettings;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.ColumnarSplit;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;

/** A part of a file. */
public final class DecantSplit extends FileSplit implements ColumnarSplit {
  /** The size of a split that reads nothing. */
  private static final long NOTHING = -1;

  long fileSize;
  long modified;
  long unpackedSize;
  long fingerprint;

  /** Its place among its file's splits. */
  int number;

  byte[] part;

  /** For Hadoop, which then calls {@link #readFields}. */
  public DecantSplit() {}

  DecantSplit(FileStatus file, int number, Part part, TableSettings table) throws IOException {
    // Spark drops a split of no length, but an empty file may be a cut transfer.
    super(
        file.getPath(),
        part.start,
        Math.max(part.length, 1),
        hostsAt(part.start + part.length / 2, file));
    this.fileSize = file.getLen();
    this.modified = file.getModificationTime();
    this.unpackedSize = part.unpackedSize;
    this.fingerprint = table.fingerprint;
    this.number = number;
    this.part = part.description;
  }

  private static String[] hostsAt(long offset, FileStatus file) throws IOException {
    BlockLocation[] blocks =
        file instanceof LocatedFileStatus ? ((LocatedFileStatus) file).getBlockLocations() : null;
    String[] hosts = new String[0];
    for (int i = 0; blocks != null && i < blocks.length && blocks[i].getOffset() <= offset; i++) {
      hosts = blocks[i].getHosts();
    }
    return hosts;
  }

  /**
   * Hive sometimes cuts files itself. Then the split at the start reads all, and the others
   * nothing.
   */
  public static DecantSplit of(FileSplit given, JobConf job) throws IOException {
    if (given instanceof DecantSplit) {
      return (DecantSplit) given;
    }
    if (given.getClass().getName().equals(DecantSplit.class.getName())) {
      throw new IOException(
          "two copies of Decant's JAR are in use at once. Add it in only one way");
    }
    Path path = given.getPath();
    Tables tables = new Tables(job);
    tables.plan.refuseSharedLocations();
    FileStatus file =
        given.getStart() == 0
            ? path.getFileSystem(job).getFileStatus(path)
            : new FileStatus(NOTHING, false, 0, 0, 0, path);
    return new DecantSplit(
        file, 0, Part.whole(path.getName(), Math.max(file.getLen(), 0)), tables.of(path));
  }

  boolean readsNothing() {
    // Hive stands this file in for a partition that has none. It is no empty delivery.
    return fileSize == NOTHING || fileSize == 0 && getPath().getName().equals("emptyFile");
  }

  /**
   * A cut holds only for the properties that it was planned with. Without it, the first split reads
   * all.
   */
  void undoCut() {
    part = new byte[0];
    fileSize = number == 0 ? fileSize : NOTHING;
  }

  /** Tez groups splits by this size. It takes zero for unknown. */
  @Override
  public long getColumnarProjectionSize() {
    return Math.max(unpackedSize, 1);
  }

  @Override
  public void write(DataOutput out) throws IOException {
    super.write(out);
    WritableUtils.writeVLong(out, fileSize);
    WritableUtils.writeVLong(out, modified);
    WritableUtils.writeVLong(out, unpackedSize);
    out.writeLong(fingerprint);
    WritableUtils.writeVInt(out, number);
    WritableUtils.writeVInt(out, part.length);
    out.write(part);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    super.readFields(in);
    fileSize = WritableUtils.readVLong(in);
    modified = WritableUtils.readVLong(in);
    unpackedSize = WritableUtils.readVLong(in);
    fingerprint = in.readLong();
    number = WritableUtils.readVInt(in);
    part = new byte[WritableUtils.readVInt(in)];
    in.readFully(part);
  }
}
