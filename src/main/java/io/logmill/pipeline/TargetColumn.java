package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.ColumnDefinition;
import io.logmill.config.Metadata;
import io.logmill.parse.CollectionConverter;
import io.logmill.parse.delimited.CollectionCells;
import io.logmill.row.Bytes;
import io.logmill.row.Column;
import io.logmill.row.Conversion;
import io.logmill.row.DataType;
import io.logmill.row.Origin;
import io.logmill.row.ValueConverter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What one thread needs to fill one column: where its value comes from, and how that is converted. */
final class TargetColumn {
    final int index;
    final int counter;
    final String folderHeader;
    final @Nullable Formula formula;
    final int[] fields;
    /** The index of the column's field if it reads exactly one, or else -1. */
    final int onlyField;
    /** Whether the column takes any text unchanged, so that no conversion is needed. */
    final boolean isVerbatim;

    final boolean readsAbsentAsEmpty;

    /** Resolves the column's escapes. It is null if there are none, and for a collection, whose elements are unescaped one by one. */
    final @Nullable Unescaper unescaper;

    final Column column;
    final @Nullable Metadata metadata;
    final ZoneId zone;
    final ValueConverter converter;

    /** The {@link #converter} itself if the column is an array or a map, and otherwise null. */
    final @Nullable CollectionConverter collections;

    final byte[][] nullTokens;

    TargetColumn(RowPlan plan, int index, LongSupplier receivedMicros) {
        this.counter = plan.counterOf(index);
        this.formula = plan.formulas().ofColumn(index);
        ColumnDefinition definition = plan.columns().get(index);
        this.index = index;
        this.fields = plan.fieldsOfColumn(index);
        Unescaper ofColumn =
                definition.escapes() == ColumnDefinition.Escapes.NONE ? null : new Unescaper(definition.escapes());
        this.unescaper = definition.column().type().isCollection() ? null : ofColumn;
        this.column = definition.column();
        this.folderHeader = Origin.FOLDER + column.name().toLowerCase(Locale.ROOT);
        this.metadata = definition.metadata();
        this.zone = definition.timeFormat().zone();
        Conversion conversion =
                definition.readsFields() ? plan.definition().conversion() : Conversion.ofStored(Conversion.Binary.TEXT);
        ValueConverter scalars = conversion.converter(column.type().scalar(), definition.timeFormat(), receivedMicros);
        this.collections = column.type().isCollection()
                ? new CollectionConverter(ofElements(
                        ofColumn == null ? scalars : unescaping(ofColumn, scalars),
                        nullTokensOf(plan, definition, column.type().scalar()),
                        conversion))
                : null;
        this.converter = collections == null ? scalars : collections;
        this.readsAbsentAsEmpty = conversion.readsAbsentAsEmpty(column.type());
        this.nullTokens = nullTokensOf(plan, definition, column.type());
        this.onlyField = fields.length == 1 ? fields[0] : -1;
        this.isVerbatim = column.type().equals(DataType.STRING) && unescaper == null && nullTokens.length == 0;
    }

    private static byte[][] nullTokensOf(RowPlan plan, ColumnDefinition column, DataType type) {
        List<String> tokens = new ArrayList<>(column.nullIf());
        if (plan.parser().readsEmptyAsNull() && !type.isText() && type.kind() != DataType.Kind.BINARY) {
            tokens.add("");
        }
        if (type.isCollection() && plan.definition().conversion().delimited()) {
            column.nullIf()
                    .forEach(token -> tokens.add(CollectionCells.jsonOf(token, type.kind() == DataType.Kind.MAP)));
        }
        return tokens.stream().map(token -> token.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    static boolean isAnyOf(byte[][] tokens, byte[] text, int start, int end) {
        for (byte[] token : tokens) {
            if (token.length == end - start && Bytes.areEqual(text, start, token, 0, token.length)) {
                return true;
            }
        }
        return false;
    }

    private static ValueConverter unescaping(Unescaper unescaper, ValueConverter converter) {
        return (text, start, end, target) -> {
            int length = unescaper.unescape(text, start, end);
            return converter.append(unescaper.text(), 0, length, target);
        };
    }

    /**
     * Returns the converter for a collection's elements. Under Hive's rules, an element that does not fit becomes NULL and the
     * others are kept.
     */
    private static ValueConverter ofElements(ValueConverter scalars, byte[][] nullTokens, Conversion conversion) {
        return (text, start, end, elements) -> {
            if (!isAnyOf(nullTokens, text, start, end)) {
                String problem = scalars.append(text, start, end, elements);
                if (problem == null || conversion.dialect() != Conversion.Dialect.HIVE) {
                    return problem;
                }
            }
            elements.appendNull();
            return null;
        };
    }
}
