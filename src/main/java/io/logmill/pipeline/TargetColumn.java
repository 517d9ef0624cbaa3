package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.ColumnDefinition;
import io.logmill.config.Metadata;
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
    /** The one field that the column reads, or -1. */
    final int onlyField;
    /** Whether any text is the column's value as it stands. */
    final boolean isVerbatim;

    final boolean readsAbsentAsEmpty;
    final boolean unescape;
    final Column column;
    final @Nullable Metadata metadata;
    final ZoneId zone;
    final ValueConverter converter;
    final byte[][] nullTokens;

    TargetColumn(RowPlan plan, int index, LongSupplier receivedMicros) {
        this.counter = plan.counterOf(index);
        this.formula = plan.formulas().ofColumn(index);
        ColumnDefinition definition = plan.columns().get(index);
        this.index = index;
        this.fields = plan.fieldsOfColumn(index);
        this.unescape = definition.unescape();
        this.column = definition.column();
        this.folderHeader = Origin.FOLDER + column.name().toLowerCase(Locale.ROOT);
        this.metadata = definition.metadata();
        this.zone = definition.timeFormat().zone();
        Conversion conversion =
                definition.readsFields() ? plan.definition().conversion() : Conversion.ofStored(Conversion.Binary.TEXT);
        this.converter = conversion.converter(column.type(), definition.timeFormat(), receivedMicros);
        this.readsAbsentAsEmpty = conversion.readsAbsentAsEmpty(column.type());
        List<String> tokens = new ArrayList<>(definition.nullIf());
        if (plan.parser().readsEmptyAsNull()
                && !column.type().isText()
                && column.type().kind() != DataType.Kind.BINARY) {
            tokens.add("");
        }
        this.nullTokens = tokens.stream().map(token -> token.getBytes(UTF_8)).toArray(byte[][]::new);
        this.onlyField = fields.length == 1 ? fields[0] : -1;
        this.isVerbatim = column.type().equals(DataType.STRING) && !unescape && tokens.isEmpty();
    }
}
