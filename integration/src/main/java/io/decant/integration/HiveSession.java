package io.decant.integration;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.hadoop.hive.ql.io.IOContextMap;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;

/**
 * One JDBC session. Besides SQL it takes {@code !columns TABLE}, {@code !hcatalog TABLE} and {@code
 * !compact}.
 */
final class HiveSession implements Engine.Session {
  private static final int STATUS_TRIES = 1000;

  /** MapReduce in local mode tells why a task failed only to the log. */
  private static final List<Throwable> TASK_FAILURES = new CopyOnWriteArrayList<>();

  static {
    AbstractAppender appender =
        new AbstractAppender("task-failures", null, null, true, Property.EMPTY_ARRAY) {
          @Override
          public void append(LogEvent event) {
            if (event.getThrown() != null
                && event
                    .getLoggerName()
                    .matches(".*(LocalJobRunner|MapredLocalTask|exec\\.Task|ExecDriver)")) {
              TASK_FAILURES.add(event.getThrown());
            }
          }
        };
    appender.start();
    ((Logger) LogManager.getRootLogger()).addAppender(appender);
  }

  private final Connection connection;

  HiveSession(Connection connection) {
    this.connection = connection;
  }

  @Override
  public List<Throwable> run(String sql, Consumer<List<String>> rows) {
    TASK_FAILURES.clear();
    try (Statement statement = connection.createStatement()) {
      if (sql.startsWith("!columns ")) {
        read(connection.getMetaData().getColumns(null, "default", sql.split(" ")[1], "%"), rows);
      } else if (sql.startsWith("!hcatalog ")) {
        HCatalogJob.read(sql.split(" ")[1], rows);
      } else if (sql.equals("!compact")) {
        Compaction.runOnce();
      } else if (execute(statement, sql)) {
        read(statement.getResultSet(), rows);
      }
      return Collections.emptyList();
    } catch (Exception e) {
      // A task that fails to read marks its JVM, and later tasks there discard their output. A
      // cluster throws that container away; in local mode it is the server.
      IOContextMap.clear();
      List<Throwable> errors = new ArrayList<>(TASK_FAILURES);
      errors.add(0, e);
      return errors;
    }
  }

  /**
   * HiveServer2 marks a query as failed a moment before it stores why, and a client that asks in
   * between gets an error without a message. Asking for the count asks for the status again.
   */
  private static boolean execute(Statement statement, String sql)
      throws SQLException, InterruptedException {
    try {
      return statement.execute(sql);
    } catch (SQLException first) {
      SQLException failure = first;
      for (int tries = 0; failure.getMessage() == null && tries < STATUS_TRIES; tries++) {
        Thread.sleep(10);
        try {
          statement.getUpdateCount();
        } catch (SQLException again) {
          failure = again;
        }
      }
      throw failure;
    }
  }

  private static void read(ResultSet result, Consumer<List<String>> rows) throws SQLException {
    int columns = result.getMetaData().getColumnCount();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int column = 1; column <= columns; column++) {
        row.add(result.getString(column));
      }
      rows.accept(row);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
