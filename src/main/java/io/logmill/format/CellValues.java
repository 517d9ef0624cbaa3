package io.logmill.format;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.TableRows;
import io.logmill.config.format.Delimiters;
import io.logmill.parse.CollectionConverter;
import io.logmill.parse.FieldText;
import io.logmill.parse.delimited.CollectionCells;
import io.logmill.parse.delimited.DelimitedCells;
import io.logmill.row.ColumnVector;
import io.logmill.row.Conversion;
import io.logmill.row.DataType;
import io.logmill.row.Excerpt;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.row.ValueConverter;
import java.io.IOException;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Converts the cells of a delimited table to typed values. Columns that were added after a file was written are NULL, and surplus
 * cells are dropped, as in Hive.
 */
public final class CellValues {
    private final Schema schema;
    private final int[] stored;
    private final ValueConverter[] converters;
    private final DelimitedCells cells;
    private final TableRows rows;
    private final CollectionCells collections;
    private final FieldText json = new FieldText();
    private long number = 1;

    public CellValues(Delimiters delimiters, DataFile file, BatchHandler<RowBatch> handler) throws IOException {
        Schema table = TableRows.requireSchema(file);
        this.schema = table;
        this.stored = IntStream.range(0, table.size())
                .filter(column -> !file.partition()
                        .containsKey(table.column(column).name().toLowerCase(Locale.ROOT)))
                .toArray();
        this.converters = IntStream.of(stored)
                .mapToObj(column -> converterOf(table.column(column).type(), delimiters))
                .toArray(ValueConverter[]::new);
        this.cells = new DelimitedCells(delimiters);
        this.collections = new CollectionCells(delimiters);
        this.rows = new TableRows(table, file, handler);
    }

    private static ValueConverter converterOf(DataType type, Delimiters delimiters) {
        ValueConverter scalars = Conversion.storedConverter(delimiters.binary(), type.scalar());
        if (!type.isCollection()) {
            return scalars;
        }
        return new CollectionConverter((text, start, end, elements) -> {
            if (start < end || canBeEmpty(elements.type())) {
                return scalars.append(text, start, end, elements);
            }
            elements.appendNull();
            return null;
        });
    }

    private static boolean canBeEmpty(DataType type) {
        return type.isText() || type.kind() == DataType.Kind.BINARY || type.isCollection();
    }

    void addRecord(byte[] record) throws IOException {
        String problem = cells.split(record, 0, record.length);
        if (problem != null) {
            throw misfit(problem);
        }
        for (int cell = 0; cell < cells.count(); cell++) {
            add(cell, cell);
        }
        endRow();
    }

    /** For a format that keeps cells apart itself. */
    public void addCell(int position, byte[] text, int start, int end) throws IOException {
        cells.takeCell(text, start, end);
        add(position, 0);
    }

    public void endRow() throws IOException {
        rows.endRow();
        number++;
    }

    public void finish() throws IOException {
        rows.finish();
    }

    private void add(int position, int cell) throws IOException {
        if (position >= stored.length) {
            return;
        }
        ColumnVector vector = rows.vector(stored[position]);
        DataType type = vector.type();
        if ((type.isCollection() ? collections.isNull(cells, cell) : cells.isNull(cell, type.isText()))
                || (cells.start(cell) == cells.end(cell) && !canBeEmpty(type))) {
            vector.appendNull();
            return;
        }
        String problem;
        if (type.isCollection()) {
            json.clear();
            collections.appendJson(cells, cell, type.kind() == DataType.Kind.MAP, json);
            problem = converters[position].append(json.bytes(), 0, json.size(), vector);
        } else {
            problem = converters[position].append(cells.text(), cells.start(cell), cells.end(cell), vector);
        }
        if (problem != null) {
            throw misfit("column " + schema.column(stored[position]).name() + ": "
                    + Excerpt.quote(cells.text(), cells.start(cell), cells.end(cell)) + " " + problem);
        }
    }

    private IOException misfit(String problem) {
        return new IOException("in row " + number + ", " + problem);
    }
}
