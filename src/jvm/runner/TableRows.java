package mutility.runner;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** The rows and id counters of an H2 database in memory, as they were when this object was made. */
final class TableRows {
    /** Past this many values, comparing costs about as much as a new context. */
    private static final int MOST_VALUES = 50_000;
    /** A test may have left a table locked, or no connection free. */
    private static final long PATIENCE_SECONDS = 1;
    private static final List<String> SYSTEM_SCHEMAS = Arrays.asList("information_schema", "pg_catalog");
    /** A counter goes on even if its row is rolled back. Other engines and H2 before version 2 lack these columns. */
    private static final List<String> COUNTERS = Arrays.asList(
            "(SELECT BASE_VALUE FROM INFORMATION_SCHEMA.SEQUENCES)",
            "(SELECT IDENTITY_BASE FROM INFORMATION_SCHEMA.COLUMNS WHERE IDENTITY_BASE IS NOT NULL)");

    private final DataSource source;
    private final List<String> values;

    /** Throws for any other database, without connecting to it. */
    TableRows(DataSource source) throws Exception {
        this.source = source;
        Class<?> type = source.getClass();
        boolean isEmbedded = type.getName().startsWith("org.springframework.jdbc.datasource.embedded.");
        boolean isPool = type.getName().equals("com.zaxxer.hikari.HikariDataSource");
        Object url = isPool ? type.getMethod("getJdbcUrl").invoke(source) : null;
        if (!isEmbedded && !String.valueOf(url).matches("jdbc:h2:mem:.*")) {
            throw new SQLException("the database is not known to be in memory");
        }
        values = readInTime();
    }

    boolean hold() throws Exception {
        return values.equals(readInTime());
    }

    private List<String> readInTime() throws Exception {
        FutureTask<List<String>> reading = new FutureTask<>(this::read);
        Thread thread = new Thread(reading);
        thread.setDaemon(true);
        thread.start();
        return reading.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    private List<String> read() throws SQLException {
        List<String> all = new ArrayList<>();
        try (Connection connection = source.getConnection(); Statement statement = connection.createStatement()) {
            for (String table : tables(connection)) {
                all.add(table);
                try (ResultSet rows = statement.executeQuery("SELECT * FROM " + table)) {
                    for (int columns = rows.getMetaData().getColumnCount(); rows.next(); ) {
                        for (int column = 1; column <= columns; column++) {
                            all.add(rows.getString(column));
                        }
                        if (all.size() > MOST_VALUES) {
                            throw new SQLException("the database is too large");
                        }
                    }
                }
            }
        }
        return all;
    }

    private static List<String> tables(Connection connection) throws SQLException {
        List<String> names = new ArrayList<>(COUNTERS);
        try (ResultSet tables = connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE", "BASE TABLE"})) {
            while (tables.next()) {
                String schema = tables.getString("TABLE_SCHEM");
                if (SYSTEM_SCHEMAS.stream().noneMatch(schema::equalsIgnoreCase)) {
                    names.add(quoted(schema) + "." + quoted(tables.getString("TABLE_NAME")));
                }
            }
        }
        return names;
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
