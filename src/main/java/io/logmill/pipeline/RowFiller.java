package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.Fields;
import io.logmill.api.RecordParser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.Metadata;
import io.logmill.config.Policies;
import io.logmill.row.Bytes;
import io.logmill.row.Column;
import io.logmill.row.ColumnVector;
import io.logmill.row.Conversion;
import io.logmill.row.DataType;
import io.logmill.row.Excerpt;
import io.logmill.row.Micros;
import io.logmill.row.Origin;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import io.logmill.row.ValueConverter;
import io.logmill.transform.Expression;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Fills the columns of one row from the parser's fields and the record's metadata, under the column policies. */
final class RowFiller {
    /** What a value costs besides its bytes: a long or an offset, and its state. */
    private static final int VALUE_BYTES = 9;

    private final Policies policies;
    private final RecordParser parser;
    private final Fields fields;
    private final int fieldCount;
    private final RecordText text;
    private final Tally tally;
    private final RowPlan.@Nullable Formula filter;
    private final Target[] beforeFilter;
    private final Target[] targets;
    private final Unescaper unescaper = new Unescaper();
    private byte[] joined = new byte[0];
    private long bytesWritten;
    private long receivedMicros;
    private boolean isNullRow;

    private static final class Target {
        final int index;
        final int counter;
        final String folderHeader;
        final RowPlan.@Nullable Formula formula;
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

        Target(RowPlan plan, int index, LongSupplier receivedMicros) {
            this.counter = plan.counterOf(index);
            this.formula = plan.formulaOf(index);
            ColumnDefinition definition = plan.columns().get(index);
            this.index = index;
            this.fields = plan.fieldsOfColumn(index);
            this.unescape = definition.unescape();
            this.column = definition.column();
            this.folderHeader = Origin.FOLDER + column.name().toLowerCase(Locale.ROOT);
            this.metadata = definition.metadata();
            this.zone = definition.timeFormat().zone();
            Conversion conversion = definition.readsFields()
                    ? plan.definition().conversion()
                    : Conversion.ofStored(Conversion.Binary.TEXT);
            this.converter = conversion.converter(column.type(), definition.timeFormat(), receivedMicros);
            this.readsAbsentAsEmpty = conversion.readsAbsentAsEmpty(column.type());
            List<String> tokens = new ArrayList<>(definition.nullIf());
            if (plan.parser().readsEmptyAsNull()
                    && !column.type().isText()
                    && column.type().kind() != DataType.Kind.BINARY) {
                tokens.add("");
            }
            this.nullTokens =
                    tokens.stream().map(token -> token.getBytes(UTF_8)).toArray(byte[][]::new);
            this.onlyField = fields.length == 1 ? fields[0] : -1;
            this.isVerbatim = column.type().equals(DataType.STRING) && !unescape && tokens.isEmpty();
        }
    }

    RowFiller(RowPlan plan, RecordParser parser, Fields fields, RecordText text, Tally tally) {
        this.policies = plan.definition().policies();
        this.parser = parser;
        this.fields = fields;
        this.text = text;
        this.tally = tally;
        this.fieldCount = plan.fieldCount();
        this.filter = plan.filter();
        IntFunction<Target> target = index -> new Target(plan, index, () -> receivedMicros);
        this.beforeFilter = plan.fillingOrder(true).mapToObj(target).toArray(Target[]::new);
        this.targets = plan.fillingOrder(false).mapToObj(target).toArray(Target[]::new);
    }

    /** About how much memory all rows so far have taken. */
    long bytesWritten() {
        return bytesWritten;
    }

    /** Adds a row unless the filter drops it, or leaves it half done and says why the record is refused. */
    @Nullable
    Refusal addRow(RowBatch rows, int record, int match) {
        receivedMicros = rows.records().source(record).origin().receivedMicros();
        Refusal refusal = filter == null ? null : fill(beforeFilter, rows, record, match);
        if (refusal == null && filter != null) {
            try {
                if (!Boolean.TRUE.equals(filter.evaluate(rows, fields))) {
                    rows.truncate(rows.size());
                    return null;
                }
            } catch (Expression.FailedException e) {
                refusal = filterFailed(rows, record, "the filter failed: " + e.getMessage());
            }
        }
        refusal = refusal == null ? fill(targets, rows, record, match) : refusal;
        if (refusal == null) {
            bytesWritten += (long) VALUE_BYTES * (beforeFilter.length + targets.length);
            rows.endRow(record, match);
        }
        return refusal;
    }

    private @Nullable Refusal filterFailed(RowBatch rows, int record, String message) {
        if (policies.badColumnValue() == Policies.Action.WARN) {
            tally.warn(rows.records().line(record), message);
        }
        return policies.badColumnValue() == Policies.Action.REJECT
                ? new Refusal(Reason.BAD_COLUMN_VALUE, message, null)
                : null;
    }

    private @Nullable Refusal fill(Target[] some, RowBatch rows, int record, int match) {
        for (Target target : some) {
            Refusal refusal = null;
            if (target.onlyField < 0 || !fields.hasText(target.onlyField)) {
                refusal = target.metadata == null
                        ? addField(target, rows, record)
                        : addMetadata(target, target.metadata, rows, record, match);
            } else if (target.isVerbatim) {
                rows.vector(target.index)
                        .appendBytes(fields.text(), fields.start(target.onlyField), fields.end(target.onlyField));
                bytesWritten += fields.end(target.onlyField) - fields.start(target.onlyField);
            } else {
                refusal = addText(
                        target,
                        rows,
                        record,
                        fields.text(),
                        fields.start(target.onlyField),
                        fields.end(target.onlyField));
            }
            if (refusal != null) {
                return refusal;
            }
        }
        return null;
    }

    /** Adds the row of a record that did not match: NULL in every column but those of metadata. */
    @Nullable
    Refusal addNullRow(RowBatch rows, int record) {
        for (int field = 0; field < fieldCount; field++) {
            fields.setNull(field);
        }
        isNullRow = true;
        Refusal refusal = addRow(rows, record, 0);
        isNullRow = false;
        return refusal;
    }

    private @Nullable Refusal addField(Target target, RowBatch rows, int record) {
        if (target.formula != null) {
            return addComputed(target, target.formula, rows, record);
        }
        if (target.fields.length == 0) {
            rows.vector(target.index).appendUnset();
            return null;
        }
        for (int field : target.fields) {
            if (fields.isMissing(field)) {
                String folder = rows.records().source(record).origin().headers().get(target.folderHeader);
                return folder != null
                        ? addString(target, rows, record, folder.isEmpty() ? null : folder)
                        : misfit(
                                target,
                                rows,
                                record,
                                policies.missingColumn(),
                                Reason.MISSING_COLUMN,
                                parser.explainMissing(field));
            }
        }
        return addJoined(target, rows, record);
    }

    private @Nullable Refusal addComputed(Target target, RowPlan.Formula formula, RowBatch rows, int record) {
        for (int field : formula.fields().values()) {
            if (fields.isMissing(field) && policies.missingColumn() == Policies.Action.REJECT) {
                return misfit(
                        target,
                        rows,
                        record,
                        policies.missingColumn(),
                        Reason.MISSING_COLUMN,
                        parser.explainMissing(field));
            }
        }
        try {
            Object value = formula.evaluate(rows, fields);
            if (value instanceof Double real
                    && Double.isFinite(real)
                    && target.column.type().kind() == DataType.Kind.DECIMAL) {
                value = BigDecimal.valueOf(real).setScale(target.column.type().scale(), RoundingMode.HALF_UP);
            }
            return value instanceof byte[] bytes
                    ? addText(target, rows, record, bytes, 0, bytes.length)
                    : addString(
                            target,
                            rows,
                            record,
                            value instanceof BigDecimal decimal
                                    ? decimal.toPlainString()
                                    : Objects.toString(value, null));
        } catch (Expression.FailedException e) {
            return badValue(target, rows, record, String.valueOf(e.getMessage()));
        }
    }

    private @Nullable Refusal addJoined(Target target, RowBatch rows, int record) {
        int length = 0;
        for (int field : target.fields) {
            int size = fields.isNull(field) ? -1 : fields.end(field) - fields.start(field);
            if (size >= 0) {
                if (joined.length <= length + size) {
                    joined = Arrays.copyOf(joined, 2 * (length + size + 1));
                }
                System.arraycopy(fields.text(), fields.start(field), joined, length, size);
                length += size;
                joined[length++] = ' ';
            }
        }
        return length == 0 && (isNullRow || !target.readsAbsentAsEmpty)
                ? addNull(target, rows)
                : addText(target, rows, record, joined, 0, Math.max(0, length - 1));
    }

    private @Nullable Refusal addMetadata(Target target, Metadata metadata, RowBatch rows, int record, int match) {
        RecordBatch records = rows.records();
        Origin origin = records.source(record).origin();
        return switch (metadata.kind()) {
            case RAW ->
                target.column.type().kind() == DataType.Kind.BINARY
                        ? addText(target, rows, record, records.data(), records.start(record), records.end(record))
                        : addText(target, rows, record, text.bytes(), text.start(), text.end());
            case RECEIVED -> addTime(target, rows, record, origin.receivedMicros());
            case STREAM -> addString(target, rows, record, origin.stream());
            case OFFSET -> addNumber(target, rows, record, origin.offset());
            case INDEX -> addNumber(target, rows, record, records.index(record));
            case MATCH -> addNumber(target, rows, record, match);
            case KEY -> addString(target, rows, record, origin.key());
            case HEADER -> addHeader(target, rows, record, origin.headers().get(metadata.header()));
        };
    }

    private @Nullable Refusal addHeader(Target target, RowBatch rows, int record, @Nullable String value) {
        if (value != null
                && 3 * value.length() > Origin.MAX_HEADER_BYTES
                && value.getBytes(UTF_8).length > Origin.MAX_HEADER_BYTES) {
            return badValue(
                    target, rows, record, Excerpt.quote(value) + " is longer than the 64 KB that a header may hold");
        }
        return addString(target, rows, record, value);
    }

    private @Nullable Refusal addTime(Target target, RowBatch rows, int record, long micros) {
        DataType.Kind kind = target.column.type().kind();
        if (kind == DataType.Kind.TIMESTAMP) {
            rows.vector(target.index).appendLong(micros);
        } else if (kind == DataType.Kind.DATE) {
            rows.vector(target.index)
                    .appendLong(LocalDate.ofInstant(Micros.toInstant(micros), target.zone)
                            .toEpochDay());
        } else {
            return addString(target, rows, record, Micros.toInstant(micros).toString());
        }
        return null;
    }

    private @Nullable Refusal addNumber(Target target, RowBatch rows, int record, long number) {
        int bits = target.column.type().integerBits();
        if (bits == 0 || number >> (bits - 1) != 0) {
            return addString(target, rows, record, Long.toString(number));
        }
        rows.vector(target.index).appendLong(number);
        return null;
    }

    private @Nullable Refusal addString(Target target, RowBatch rows, int record, @Nullable String value) {
        if (value == null) {
            return addNull(target, rows);
        }
        byte[] utf8 = value.getBytes(UTF_8);
        return addText(target, rows, record, utf8, 0, utf8.length);
    }

    private @Nullable Refusal addText(Target target, RowBatch rows, int record, byte[] value, int start, int end) {
        for (byte[] token : target.nullTokens) {
            if (token.length == end - start && Bytes.areEqual(value, start, token, 0, token.length)) {
                return addNull(target, rows);
            }
        }
        bytesWritten += end - start;
        ColumnVector vector = rows.vector(target.index);
        String problem;
        if (target.unescape && Bytes.indexOf(value, start, end, (byte) '\\') >= 0) {
            int length = unescaper.unescape(value, start, end);
            problem = target.converter.append(unescaper.text(), 0, length, vector);
        } else {
            problem = target.converter.append(value, start, end, vector);
        }
        return problem == null
                ? null
                : badValue(target, rows, record, Excerpt.quote(value, start, end) + " " + problem);
    }

    private @Nullable Refusal badValue(Target target, RowBatch rows, int record, String problem) {
        tally.countBadValue(target.counter);
        return misfit(target, rows, record, policies.badColumnValue(), Reason.BAD_COLUMN_VALUE, problem);
    }

    private static @Nullable Refusal addNull(Target target, RowBatch rows) {
        String name = target.column.name();
        if (target.column.required()) {
            return new Refusal(
                    Reason.MISSING_COLUMN, "column " + name + " is required, and the record has no value for it", name);
        }
        rows.vector(target.index).appendNull();
        return null;
    }

    private @Nullable Refusal misfit(
            Target target, RowBatch rows, int record, Policies.Action policy, Reason reason, String problem) {
        String message = "column " + target.column.name() + ": " + problem;
        if (policy == Policies.Action.REJECT || target.column.required()) {
            return new Refusal(reason, message + text.hint(), target.column.name());
        }
        if (policy == Policies.Action.WARN) {
            tally.warn(rows.records().line(record), message);
        }
        rows.vector(target.index).appendUnset();
        return null;
    }
}
