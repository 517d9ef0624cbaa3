package io.logmill.format.tsfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.TableRows;
import io.logmill.row.ColumnVector;
import io.logmill.row.Conversion;
import io.logmill.row.Excerpt;
import io.logmill.row.Micros;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.file.metadata.AbstractAlignedChunkMetadata;
import org.apache.tsfile.file.metadata.ChunkMetadata;
import org.apache.tsfile.file.metadata.IChunkMetadata;
import org.apache.tsfile.file.metadata.TableDeviceTimeSeriesMetadata;
import org.apache.tsfile.file.metadata.TimeseriesMetadata;
import org.apache.tsfile.read.TsFileSequenceReader;
import org.apache.tsfile.read.common.BatchData;
import org.apache.tsfile.read.common.Chunk;
import org.apache.tsfile.read.filter.factory.TimeFilterApi;
import org.apache.tsfile.read.reader.chunk.ChunkReader;
import org.apache.tsfile.read.reader.chunk.TableChunkReader;
import org.apache.tsfile.utils.DateUtils;
import org.apache.tsfile.utils.TsPrimitiveType;
import org.jspecify.annotations.Nullable;

/** Decodes a stretch of one device into rows: one for each time at which any of its sensors has a point. */
final class DeviceRows {
    private static final long SPLIT_POINTS = 20_000;

    private final TsFileSequenceReader reader;

    private final TsFileIndex.Device device;
    private final Schema schema;
    private final Map<String, Integer> places = new HashMap<>();
    private final TableRows rows;

    private DeviceRows(
            TsFileSequenceReader reader,
            TsFileIndex index,
            TsFileIndex.Device device,
            DataFile file,
            BatchHandler<RowBatch> handler) {
        this.reader = reader;

        this.device = device;
        this.schema = TableRows.withPartitions(index.columnsFor(device), file);
        this.rows = new TableRows(schema, file, handler);
        schema.names().forEach(name -> places.put(name, places.size()));
    }

    /** Cuts a device where chunks begin: at each chunk if it is aligned, and otherwise by the sensor that has the most. */
    static List<Splits.Split> split(
            TsFileSequenceReader reader, TsFileIndex index, TsFileIndex.Device device, DataFile file) {
        List<Splits.Split> splits = new ArrayList<>();
        List<TimeseriesMetadata> values = new ArrayList<>(device.series());
        Optional<TimeseriesMetadata> sharedTimes = values.stream()
                .filter(series -> series.getTsDataType() == TSDataType.VECTOR)
                .findFirst();
        if (sharedTimes.isPresent()) {
            values.remove(sharedTimes.get());
            for (AbstractAlignedChunkMetadata chunk :
                    new TableDeviceTimeSeriesMetadata(sharedTimes.get(), values).getChunkMetadataList()) {
                splits.add(handler -> new DeviceRows(reader, index, device, file, handler).readAligned(chunk));
            }
            return splits;
        }
        Map<String, List<ChunkMetadata>> sensors = new TreeMap<>();
        device.series()
                .forEach(sensor -> sensors.put(
                        sensor.getMeasurementId(),
                        sensor.getChunkMetadataList().stream()
                                .map(ChunkMetadata.class::cast)
                                .sorted(Comparator.comparingLong(ChunkMetadata::getStartTime))
                                .toList()));
        List<Long> starts = startsOf(sensors.values().stream()
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of()));
        for (int i = 0; i < starts.size(); i++) {
            long from = starts.get(i);
            long last = i + 1 < starts.size() ? starts.get(i + 1) - 1 : Long.MAX_VALUE;
            splits.add(handler -> new DeviceRows(reader, index, device, file, handler).readApart(sensors, from, last));
        }
        return splits;
    }

    private static List<Long> startsOf(List<ChunkMetadata> chunks) {
        List<Long> starts = new ArrayList<>(List.of(Long.MIN_VALUE));
        long points = 0;
        for (ChunkMetadata chunk : chunks) {
            if (points >= SPLIT_POINTS && chunk.getStartTime() > starts.get(starts.size() - 1)) {
                starts.add(chunk.getStartTime());
                points = 0;
            }
            points += chunk.getNumOfPoints();
        }
        return starts;
    }

    private void readAligned(AbstractAlignedChunkMetadata chunk) throws IOException {
        List<IChunkMetadata> sensors = chunk.getValueChunkMetadataList().stream()
                .filter(Objects::nonNull)
                .toList();
        List<Chunk> values = new ArrayList<>();
        for (IChunkMetadata sensor : sensors) {
            values.add(reader.readMemChunk((ChunkMetadata) sensor));
        }
        TableChunkReader pages =
                new TableChunkReader(reader.readMemChunk((ChunkMetadata) chunk.getTimeChunkMetadata()), values, null);
        while (pages.hasNextSatisfiedPage()) {
            for (BatchData page = pages.nextPageData(); page.hasCurrent(); page.next()) {
                TsPrimitiveType[] points = page.getVector();
                for (int sensor = 0; sensor < points.length; sensor++) {
                    if (points[sensor] != null) {
                        append(sensors.get(sensor).getMeasurementUid(), points[sensor].getValue());
                    }
                }
                endRow(page.currentTime());
            }
        }
        rows.finish();
    }

    private void readApart(Map<String, List<ChunkMetadata>> sensors, long from, long last) throws IOException {
        List<Points> open = new ArrayList<>();
        for (Map.Entry<String, List<ChunkMetadata>> sensor : sensors.entrySet()) {
            open.add(new Points(
                    sensor.getKey(),
                    sensor.getValue().stream()
                            .filter(chunk -> chunk.getStartTime() <= last && chunk.getEndTime() >= from)
                            .iterator(),
                    TimeFilterApi.between(from, last)));
        }
        while (true) {
            long time = Long.MAX_VALUE;
            for (Iterator<Points> each = open.iterator(); each.hasNext(); ) {
                Points points = each.next();
                if (points.hasCurrent()) {
                    time = Math.min(time, points.page.currentTime());
                } else {
                    each.remove();
                }
            }
            if (open.isEmpty()) {
                rows.finish();
                return;
            }
            for (Points points : open) {
                if (points.page.currentTime() == time) {
                    append(points.sensor, points.page.currentValue());
                    points.page.next();
                }
            }
            endRow(time);
        }
    }

    /** One sensor's points, a page at a time. */
    private final class Points {
        final String sensor;
        final Iterator<ChunkMetadata> chunks;
        final org.apache.tsfile.read.filter.basic.Filter range;

        @Nullable
        ChunkReader pages;

        BatchData page = new BatchData(TSDataType.INT64);

        Points(String sensor, Iterator<ChunkMetadata> chunks, org.apache.tsfile.read.filter.basic.Filter range) {
            this.sensor = sensor;
            this.chunks = chunks;
            this.range = range;
        }

        boolean hasCurrent() throws IOException {
            while (!page.hasCurrent()) {
                if (pages != null && pages.hasNextSatisfiedPage()) {
                    page = pages.nextPageData();
                } else if (chunks.hasNext()) {
                    pages = new ChunkReader(reader.readMemChunk(chunks.next()), range);
                } else {
                    return false;
                }
            }
            return true;
        }
    }

    private void append(String column, Object stored) {
        ColumnVector vector = rows.vector(requireNonNull(places.get(column)));
        Object value = stored instanceof org.apache.tsfile.utils.Binary binary ? binary.getValues() : stored;
        vector.appendObject(
                switch (vector.type().kind()) {
                    case STRING, VARCHAR -> new String((byte[]) value, UTF_8);
                    case DECIMAL -> new BigDecimal(new String((byte[]) value, UTF_8));
                    case DATE -> DateUtils.parseIntToLocalDate((Integer) value);
                    case TIMESTAMP -> Micros.toInstant((Long) value);
                    default -> value;
                });
    }

    private void endRow(long time) throws IOException {
        if (!device.columns().containsKey(TsFileFormat.TIME)) {
            rows.vector(0).appendLong(time);
        }
        if (!device.columns().containsKey(TsFileFormat.DEVICE)) {
            rows.vector(1).appendObject(device.name());
        }
        for (Map.Entry<String, String> tag : device.tags().entrySet()) {
            ColumnVector vector = rows.vector(requireNonNull(places.get(tag.getKey())));
            byte[] text = tag.getValue().getBytes(UTF_8);
            String problem = Conversion.storedConverter(Conversion.Binary.BASE64, vector.type())
                    .append(text, 0, text.length, vector);
            if (problem != null) {
                throw new IOException(
                        "the tag " + tag.getKey() + " of " + Excerpt.quote(device.name()) + " " + problem);
            }
        }
        rows.endRow();
    }
}
