package io.logmill.sink;

import io.logmill.config.ColumnDefinition;
import io.logmill.config.yaml.ConfigException;
import io.logmill.row.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The columns of one sink's table, as reported by a store whose tables have a schema of their own. */
public interface StoreSchema {
    /**
     * Where the answer comes from.
     *
     * @param asksStore false to treat every table as missing
     * @param dataFolder where answers are kept for when the store is down; null to keep none
     */
    record Source(boolean asksStore, @Nullable Path dataFolder) {
        public static final Source NOWHERE = new Source(false, null);
        public static final Source STORE = new Source(true, null);
    }

    /** The store's name, for messages. */
    String store();

    /** Why the table's columns cannot be known now; null if they can, or if the sink will create the table. */
    @Nullable
    String problem();

    /** The columns for a pipeline that names none; empty if there is no table. */
    List<ColumnDefinition> columns();

    /** Tells by its name whether a column is part of the key, and so is required. */
    Predicate<String> keyAmong(List<ColumnDefinition> columns);

    /** Throws {@link ConfigException} if the table cannot take such rows. */
    void check(Schema rows);
}
