package io.logmill.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.TsFileWriter;
import org.apache.tsfile.write.record.TSRecord;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** Writes and reads TsFiles with the library's own classes. */
public final class TsFiles {
    private TsFiles() {}

    /** The tree model: d1 has cpu and mem at times of their own, and the aligned d2 has cpu and on. */
    public static Path writeTree(Path path) throws Exception {
        try (TsFileWriter file = new TsFileWriter(path.toFile())) {
            file.registerTimeseries("root.plant.d1", new MeasurementSchema("cpu", TSDataType.DOUBLE));
            file.registerTimeseries("root.plant.d1", new MeasurementSchema("Mem", TSDataType.INT32));
            file.registerAlignedTimeseries(
                    "root.plant.d2",
                    List.of(
                            new MeasurementSchema("cpu", TSDataType.FLOAT),
                            new MeasurementSchema("on", TSDataType.BOOLEAN)));
            file.writeRecord(
                    new TSRecord("root.plant.d1", 100).addPoint("cpu", 3.14159).addPoint("Mem", 7));
            file.writeRecord(new TSRecord("root.plant.d2", 100).addPoint("cpu", 0.5f));
            file.flush();
            file.writeRecord(new TSRecord("root.plant.d1", 200).addPoint("Mem", 8));
            file.writeRecord(new TSRecord("root.plant.d2", 300).addPoint("on", true));
        }
        return path;
    }

    /** The time and the given columns of every file below a folder. */
    public static List<List<Object>> query(Path folder, String table, String... columns) {
        List<List<Object>> rows = new ArrayList<>();
        for (Path path : DuckDb.files(folder, ".tsfile")) {
            Unchecked.get(() -> {
                try (org.apache.tsfile.read.v4.ITsFileReader file = new org.apache.tsfile.read.v4.TsFileReaderBuilder()
                                .file(path.toFile())
                                .build();
                        org.apache.tsfile.read.query.dataset.ResultSet result =
                                file.query(table, List.of(columns), Long.MIN_VALUE, Long.MAX_VALUE)) {
                    while (result.next()) {
                        rows.add(IntStream.rangeClosed(1, columns.length + 1)
                                .mapToObj(column -> valueOf(result, column))
                                .toList());
                    }
                    return rows;
                }
            });
        }
        return rows;
    }

    private static Object valueOf(org.apache.tsfile.read.query.dataset.ResultSet result, int column) {
        return column > 1 && result.isNull(column)
                ? null
                : switch (result.getMetadata().getColumnType(column)) {
                    case BOOLEAN -> result.getBoolean(column);
                    case INT32 -> result.getInt(column);
                    case INT64, TIMESTAMP -> result.getLong(column);
                    case FLOAT -> result.getFloat(column);
                    case DOUBLE -> result.getDouble(column);
                    case DATE -> result.getDate(column);
                    case BLOB -> HexFormat.of().formatHex(result.getBinary(column));
                    default -> result.getString(column);
                };
    }
}
