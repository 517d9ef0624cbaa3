package io.logmill.transform;

import dev.cel.common.types.CelType;
import dev.cel.common.types.NullableType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import io.logmill.row.DataType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Maps column values to CEL's fewer types, and back. */
final class CelValues {
    private CelValues() {}

    static CelType typeOf(Kind kind) {
        return switch (kind) {
            case BOOL -> NullableType.create(SimpleType.BOOL);
            case INT8, INT16, INT32, INT64 -> NullableType.create(SimpleType.INT);
            case FLOAT, DOUBLE, DECIMAL -> NullableType.create(SimpleType.DOUBLE);
            case STRING, VARCHAR -> NullableType.create(SimpleType.STRING);
            case BINARY -> NullableType.create(SimpleType.BYTES);
            case DATE, TIMESTAMP -> SimpleType.TIMESTAMP;
        };
    }

    /** Empty for the literal null. */
    static Optional<Kind> kindOf(CelType type) {
        return switch (type.kind()) {
            case NULL_TYPE -> Optional.empty();
            case BOOL -> Optional.of(Kind.BOOL);
            case INT -> Optional.of(Kind.INT64);
            case DOUBLE -> Optional.of(Kind.DOUBLE);
            case STRING -> Optional.of(Kind.STRING);
            case BYTES -> Optional.of(Kind.BINARY);
            case TIMESTAMP -> Optional.of(Kind.TIMESTAMP);
            default ->
                throw new IllegalArgumentException("a value of type " + type.name()
                        + " fits no column type. Convert it, as with string(...) or int(...)");
        };
    }

    static Object toCel(@Nullable Object value) {
        if (value instanceof Float || value instanceof BigDecimal) {
            return Double.valueOf(value.toString());
        } else if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
            return ((Number) value).longValue();
        } else if (value instanceof LocalDate day) {
            return day.atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        return value == null ? NullValue.NULL_VALUE : value instanceof byte[] bytes ? CelByteString.of(bytes) : value;
    }

    /** A decimal is passed from a column or function to a function as text, which keeps its digits. */
    static @Nullable Object fromCel(Object value, Kind kind) {
        if (value instanceof NullValue || value instanceof com.google.protobuf.NullValue) {
            return null;
        }
        return switch (kind) {
            case DECIMAL -> new BigDecimal(value.toString());
            case FLOAT -> ((Number) value).floatValue();
            case DATE -> LocalDate.ofInstant((Instant) value, ZoneOffset.UTC);
            case BINARY -> ((CelByteString) value).toByteArray();
            default -> value;
        };
    }
}
