package io.logmill.format.tsfile;

import io.logmill.row.Column;
import io.logmill.row.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.file.metadata.TimeseriesMetadata;
import org.apache.tsfile.read.TsFileSequenceReader;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.jspecify.annotations.Nullable;

/** The devices of a file, and the columns that their tags and sensors make together. */
final class TsFileIndex {
    private final List<Device> devices = new ArrayList<>();
    private final Map<String, DataType> columns = new LinkedHashMap<>();

    /**
     * One device.
     *
     * @param tags its values for the tag columns of its table, without those that are NULL
     * @param columns its table's tags, and its own sensors
     */
    record Device(
            String name, List<TimeseriesMetadata> series, Map<String, String> tags, Map<String, DataType> columns) {}

    /** Other devices' sensors give a device a column of NULLs if they are {@code wanted}. */
    TsFileIndex(TsFileSequenceReader reader, @Nullable String onlyDevice, Predicate<String> wanted) throws IOException {
        Map<String, TableSchema> tables =
                new TreeMap<>(Objects.requireNonNullElse(reader.getTableSchemaMap(), Map.of()));
        tables.keySet().removeIf(name -> name.equals("root") || name.startsWith("root."));
        for (TableSchema table : tables.values()) {
            table.getColumnSchemas()
                    .forEach(column ->
                            columns.putIfAbsent(column.getMeasurementName(), typeOf(column, column.getType())));
        }
        columns.remove(TsFileFormat.REPEAT);
        // The whole index is walked, because the library's search for one device misses some in version 3.
        for (Map.Entry<IDeviceID, List<TimeseriesMetadata>> entry :
                new TreeMap<>(reader.getAllTimeseriesMetadata(true)).entrySet()) {
            Device device = describe(entry.getKey(), tables.get(entry.getKey().getTableName()), entry.getValue());
            if (onlyDevice == null || onlyDevice.equals(device.name())) {
                devices.add(device);
                device.columns().forEach(columns::putIfAbsent);
            }
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        columns.keySet().removeIf(name -> !wanted.test(name) || !seen.add(name));
    }

    private static Device describe(IDeviceID id, @Nullable TableSchema table, List<TimeseriesMetadata> series) {
        Map<String, String> tags = new HashMap<>();
        Map<String, DataType> own = new TreeMap<>();
        StringBuilder name = new StringBuilder(table == null ? id.toString() : id.getTableName());
        for (int column = 0, segment = 1;
                table != null && column < table.getColumnSchemas().size();
                column++) {
            String tag = table.getColumnSchemas().get(column).getMeasurementName();
            if (table.getColumnTypes().get(column) == ColumnCategory.TAG) {
                Object value = segment < id.segmentNum() ? id.segment(segment) : null;
                segment++;
                if (!tag.equals(TsFileFormat.REPEAT)) {
                    name.append('.').append(value);
                    own.put(tag, typeOf(table.getColumnSchemas().get(column), TSDataType.STRING));
                    Optional.ofNullable(value).ifPresent(text -> tags.put(tag, text.toString()));
                }
            }
        }

        series.stream()
                .filter(sensor -> sensor.getTsDataType() != TSDataType.VECTOR)
                .forEach(sensor -> own.put(
                        sensor.getMeasurementId(),
                        typeOf(
                                table == null ? null : table.findColumnSchema(sensor.getMeasurementId()),
                                sensor.getTsDataType())));
        return new Device(name.toString(), series, tags, own);
    }

    /** A TIMESTAMP is a bare number, because a file does not say in which unit. */
    private static DataType typeOf(@Nullable IMeasurementSchema column, TSDataType stored) {
        String own = column == null || column.getProps() == null
                ? null
                : column.getProps().get(TsFileFormat.TYPE_KEY);
        return own != null
                ? DataType.parse(own)
                : DataType.of(
                        switch (stored) {
                            case BOOLEAN -> DataType.Kind.BOOL;
                            case INT32 -> DataType.Kind.INT32;
                            case INT64, TIMESTAMP -> DataType.Kind.INT64;
                            case FLOAT -> DataType.Kind.FLOAT;
                            case DOUBLE -> DataType.Kind.DOUBLE;
                            case TEXT, STRING -> DataType.Kind.STRING;
                            case DATE -> DataType.Kind.DATE;
                            default -> DataType.Kind.BINARY;
                        });
    }

    List<Device> devices() {
        return devices;
    }

    /** Every device has the same columns, but a sensor has the type and the letter case that it has on this device. */
    List<Column> columnsFor(Device device) {
        Map<String, DataType> all = new LinkedHashMap<>();
        all.put(TsFileFormat.TIME, DataType.of(DataType.Kind.INT64));
        all.put(TsFileFormat.DEVICE, DataType.STRING);
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        device.columns().keySet().forEach(name -> spellings.put(name, name));
        columns.forEach((name, type) -> all.putIfAbsent(spellings.getOrDefault(name, name), type));
        all.putAll(device.columns());
        return all.entrySet().stream()
                .map(column -> new Column(column.getKey(), column.getValue(), false))
                .toList();
    }
}
