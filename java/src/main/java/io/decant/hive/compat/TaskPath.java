package io.decant.hive.compat;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Utilities;

/**
 * Gives a written file its extension. Hive lets only its own text format add one, and the job's
 * setting for one would rename the files of other tables too ({@code FileSinkOperator.FSPaths}).
 * Tested on Hive 3.1 and 4.0, and Spark.
 *
 * <p>A task writes {@code _task_tmp.X/_tmp.000000_0}, and Hive then moves that to {@code
 * _tmp.X/000000_0} if it is still there. So we make that move ourselves. Spark moves whatever lies
 * in the task's folder under {@code _temporary}. A transactional table keeps only the names that
 * Hive gave, so its files get no extension.
 */
public final class TaskPath {
  private static final String TASK_PREFIX = "_task_tmp.";

  /** Hive 4 has {@code -tmp.} for {@code _tmp.}. */
  private static final String TEMPORARY_PREFIX =
      Utilities.toTempPath(new Path("/x")).getName().replaceFirst("x$", "");

  /** Where to write, once {@link #extend} has been called. */
  public final Path path;

  private final boolean isNamedByUser;

  public TaskPath(Path path, Configuration job) {
    this.path = path;
    isNamedByUser = !job.get("hive.output.file.extension", "").isEmpty();
  }

  public static String finalName(Path path) {
    return path.getName().replace(TEMPORARY_PREFIX, "");
  }

  /** Where the file must lie when it is whole. Any unknown kind of path stays as it is. */
  public Path extend(String extension) {
    if (isNamedByUser) {
      return path;
    }
    if (path.getName().startsWith(TEMPORARY_PREFIX)) {
      return afterHivesMove(extension);
    }
    return path.toString().contains("/_temporary/") ? path.suffix(extension) : path;
  }

  private Path afterHivesMove(String extension) {
    String below = finalName(path) + extension;
    for (Path folder = path.getParent(); folder.getParent() != null; folder = folder.getParent()) {
      String name = folder.getName();
      if (name.startsWith(TASK_PREFIX)) {
        return new Path(
            folder.getParent(),
            TEMPORARY_PREFIX + name.substring(TASK_PREFIX.length()) + Path.SEPARATOR + below);
      }
      below = name + Path.SEPARATOR + below;
    }
    return path;
  }
}
